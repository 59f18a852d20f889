import type { Context } from 'hono'
import { accepts } from 'hono/accepts'
import { RateLimiterMemory } from 'rate-limiter-flexible'
import type { Actor } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import { LOCALES, type Locale } from '@/lib/base/locale'
import { MINUTE, SECOND } from '@/lib/base/time'
import { authenticateAgentKey, authenticateApiKey } from '@/lib/subjects/auth/keys'
import { spend } from '@/lib/subjects/auth/throttle'
import { failureResponse, toFailure } from './failure'
import type { ApiStudio } from './studio'

/** Answers a request as the member whose API key it carries, or refuses it. */
export type ServeCaller = (context: Context, answer: (actor: Actor) => Promise<Response>) => Promise<Response>

/** REST and MCP share one, so that a key has one allowance of calls. */
export function createServeCaller(studio: ApiStudio): ServeCaller {
  // In memory, and so for each node, because a shared count would add a write to every call.
  const rate = new RateLimiterMemory({ points: studio.settings.apiRatePerMinute, duration: MINUTE / SECOND })

  return async (context, answer) => {
    let locale = localeOf(context, 'en')
    try {
      const { keyId, actor } = await authenticate(studio, context)
      locale = localeOf(context, actor.locale)
      await spend(rate, keyId, 'api.tooFast')
      return await answer({ ...actor, locale })
    } catch (error) {
      const response = failureResponse(toFailure(studio, error, locale))
      if (response.status === 401) response.headers.set('www-authenticate', 'Bearer')
      return response
    }
  }
}

export function localeOf(context: Context, fallback: Locale): Locale {
  const match = (wanted: { type: string }[]): string =>
    wanted.map(({ type }) => type.slice(0, 2).toLowerCase()).find((tag) => LOCALES.includes(tag as Locale)) ?? fallback
  return accepts(context, { header: 'Accept-Language', supports: [...LOCALES], default: fallback, match }) as Locale
}

async function authenticate(studio: ApiStudio, context: Context): Promise<{ keyId: string; actor: Actor }> {
  const [, key] = /^Bearer\s+(.+)$/i.exec(context.req.header('authorization') ?? '') ?? []
  if (!key) throw new StudioError('unauthenticated', 'api.noKey')
  const caller = await authenticateApiKey(studio, key)
  if (caller) return caller
  throw new StudioError('unauthenticated', (await authenticateAgentKey(studio, key)) ? 'api.agentKey' : 'api.badKey')
}
