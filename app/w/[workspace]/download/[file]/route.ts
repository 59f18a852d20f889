import type { NextRequest } from 'next/server'
import { getLocale } from 'next-intl/server'
import { getRuntime } from '@/lib/server/runtime'

interface Context {
  params: Promise<{ workspace: string; file: string }>
}

export async function GET(request: NextRequest, { params }: Context): Promise<Response> {
  const { workspace, file } = await params
  const input = Object.fromEntries(request.nextUrl.searchParams)
  return getRuntime().download(request.headers, workspace, await getLocale(), file, input)
}
