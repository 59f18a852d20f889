import { groupBy } from 'es-toolkit'
import { type Context, Hono } from 'hono'
import type { ContentfulStatusCode } from 'hono/utils/http-status'
import type { Actor } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import { localeOf, type ServeCaller } from './caller'
import { downloads } from './downloads'
import { failureResponse, toFailure } from './failure'
import type { Download, Operation } from './operation'
import { openDownload, perform } from './perform'
import { operations } from './registry'
import { readInput } from './request'
import { fillPath, toRoute } from './routes'
import type { ApiStudio } from './studio'

type Endpoint = Operation | Download

/** Every operation and download, for callers with an API key. */
export function restRoutes(studio: ApiStudio, serveCaller: ServeCaller): Hono {
  const app = new Hono()

  function serve(context: Context, endpoint: Endpoint): Promise<Response> {
    return serveCaller(context, (actor) => answer(studio, actor, context, endpoint))
  }

  const endpoints: Endpoint[] = [...Object.values(operations), ...Object.values<Download>(downloads)]
  const byPath = Object.entries(groupBy(endpoints, ({ http }) => toRoute(http).path))
  for (const [path, group] of byPath.sort(([first], [second]) => literalsFirst(first, second))) {
    const pattern = fillPath(path, (name) => `:${name}`)
    const patterns = [pattern, `${pattern}/`]
    for (const endpoint of group) app.on(toRoute(endpoint.http).method, patterns, (context) => serve(context, endpoint))
    const allowed = group.map(({ http }) => toRoute(http).method)
    app.on('ALL', patterns, (context) => refuseMethod(studio, context, allowed))
  }
  return app
}

export function refuseMethod(studio: ApiStudio, context: Context, methods: string[]): Response {
  const allowed = methods.join(', ')
  const refusal = new StudioError('method_not_allowed', 'api.wrongMethod', { values: { allowed } })
  const response = failureResponse(toFailure(studio, refusal, localeOf(context, 'en')))
  response.headers.set('allow', allowed)
  return response
}

/** So that `/api/runs/export` is never taken for `/api/runs/{id}`. */
function literalsFirst(first: string, second: string): number {
  const shape = (path: string): string => path.replace(/[^/]+/g, (segment) => (segment.startsWith('{') ? '1' : '0'))
  return shape(first).localeCompare(shape(second))
}

async function answer(studio: ApiStudio, actor: Actor, context: Context, endpoint: Endpoint): Promise<Response> {
  if ('open' in endpoint) return openDownload(studio, actor, endpoint, await readInput(context))
  const output = await perform(studio, actor, endpoint, await readInput(context, endpoint))
  const { status = 200 } = endpoint
  const code = typeof status === 'number' ? status : status.of(output)
  return context.json(output ?? null, code as ContentfulStatusCode, { 'cache-control': 'no-store' })
}
