import { once } from 'es-toolkit'
import { type Context, Hono } from 'hono'
import { StudioError } from '@/lib/base/errors'
import { callbackRoutes } from './callback-routes'
import { createServeCaller, localeOf } from './caller'
import { deviceRoutes } from './device-routes'
import { failureResponse, toFailure } from './failure'
import { mcpRoutes } from './mcp/routes'
import { describeApi } from './openapi'
import { REFERENCE_POLICY, renderReference } from './reference'
import { refuseMethod, restRoutes } from './rest'
import type { ApiStudio } from './studio'
import { wireRoutes } from './wire/routes'

const API_PATH = /^\/(api|\.well-known|w\/[^/]+\/api\/v1)(\/|$)/
const NO_STORE = { 'cache-control': 'no-store' }

/** Whether this app answers the path. Next answers all others. */
export function isApiPath(pathname: string): boolean {
  return API_PATH.test(pathname)
}

export function createApi(studio: ApiStudio, engine: { health(): { ok: boolean } }): Hono {
  const app = new Hono()
  const serveCaller = createServeCaller(studio)
  const document = once(() => describeApi(studio.settings.url))
  const refuse = (error: unknown, context: Context): Response =>
    failureResponse(toFailure(studio, error, localeOf(context, 'en')))

  function open(path: string, handler: (context: Context) => Response | Promise<Response>): void {
    app.get(path, handler).all(path, (context) => refuseMethod(studio, context, ['GET']))
  }

  open('/api/health', (context) => {
    const health = engine.health()
    return context.json(health, health.ok ? 200 : 503, NO_STORE)
  })
  open('/api/health/live', (context) => context.json({ ok: true }, 200, NO_STORE))
  open('/api/openapi.json', (context) => context.json(document()))
  open('/api/docs', (context) =>
    context.html(renderReference(document()), 200, { 'content-security-policy': REFERENCE_POLICY }),
  )
  return app
    .route('/', wireRoutes(studio))
    .route('/', callbackRoutes(studio))
    .route('/', deviceRoutes(studio))
    .route('/', mcpRoutes(studio, serveCaller))
    .route('/', restRoutes(studio, serveCaller))
    .notFound((context) => refuse(new StudioError('not_found', 'api.noRoute'), context))
    .onError(refuse)
}
