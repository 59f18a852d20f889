import { getLocale } from 'next-intl/server'
import { getRuntime, type OperationName } from '@/lib/server/runtime'

interface Context {
  params: Promise<{ workspace: string; operation: string }>
}

/**
 * Serves every change in a workspace. It is not a server action, because Next sends those one at a time, and a slow
 * one would hold up the rest. The server refuses what another site sends, and the operation checks caller and input.
 */
export async function POST(request: Request, { params }: Context): Promise<Response> {
  const { workspace, operation } = await params
  const { headers } = request
  const locale = await getLocale()
  const runtime = getRuntime()
  const body = await runtime.readBody(request, locale)
  const key = headers.get('idempotency-key') ?? undefined
  const result = body.ok
    ? await runtime.perform(headers, workspace, locale, operation as OperationName, body.value as never, key)
    : body
  return Response.json(result, { status: result.ok ? 200 : result.status })
}
