import { attempt } from 'es-toolkit'
import type { NextRequest } from 'next/server'
import { getLocale } from 'next-intl/server'
import { getRuntime, type OperationName } from '@/lib/server/runtime'

interface Context {
  params: Promise<{ workspace: string; operation: string }>
}

/** Serves `useRead`. The runtime refuses an unknown name, an operation that changes anything, and unreadable input. */
export async function GET(request: NextRequest, { params }: Context): Promise<Response> {
  const { workspace, operation } = await params
  const [, input] = attempt(() => JSON.parse(request.nextUrl.searchParams.get('input') ?? '{}'))
  const locale = await getLocale()
  const result = await getRuntime().read(request.headers, workspace, locale, operation as OperationName, input)
  return Response.json(result, { status: result.ok ? 200 : result.status, headers: { 'cache-control': 'no-store' } })
}
