import ipaddr from 'ipaddr.js'
import { type RateLimiterAbstract, RateLimiterPrisma, RateLimiterRes } from 'rate-limiter-flexible'
import { StudioError } from '@/lib/core/errors'
import type { MessageKey } from '@/lib/core/phrase'
import type { Studio } from '@/lib/core/studio'
import { MINUTE, SECOND } from '@/lib/core/time'
import { hashToken } from './tokens'

const WINDOW = 15 * MINUTE

/** Attempts in each window, counted in the database so that all nodes share them. */
export const ATTEMPTS = {
  passwordFromAddress: 10,
  passwordOfAccount: 100,
  guessFromAddress: 100,
  resetMailToAccount: 3,
  resetMailFromAddress: 30,
  deviceStartFromAddress: 30,
  deviceCodeByUser: 20,
  alertTestByUser: 30,
} as const

/** A limit, and whose attempts it counts. */
export type Counter = [limit: keyof typeof ATTEMPTS, subject: string]

/** Counts one attempt, or refuses it with 429. Never call it inside a transaction. */
export async function throttle(studio: Studio, counters: Counter[]): Promise<void> {
  for (const [limit, subject] of counters) {
    await spend(limiter(studio, limit), hashToken(subject), 'auth.tooManyAttempts')
  }
}

/** Counts only the attempts that fail. Each is counted before it runs, so parallel guesses gain nothing. */
export async function throttleFailures<Value>(
  studio: Studio,
  counters: Counter[],
  attempt: () => Promise<Value>,
): Promise<Value> {
  await throttle(studio, counters)
  const value = await attempt()
  for (const [limit, subject] of counters) await limiter(studio, limit).reward(hashToken(subject))
  return value
}

/** Takes one point, or throws the message with the limit and the wait. */
export async function spend(rateLimiter: RateLimiterAbstract, subject: string, message: MessageKey): Promise<void> {
  try {
    await rateLimiter.consume(subject)
  } catch (refusal) {
    if (!(refusal instanceof RateLimiterRes)) throw refusal
    const seconds = Math.max(1, Math.ceil(refusal.msBeforeNext / SECOND))
    throw new StudioError('rate_limited', message, {
      values: { limit: rateLimiter.points, seconds, minutes: Math.ceil(seconds / 60) },
      retryAfterSeconds: seconds,
    })
  }
}

/** One IPv6 subscriber has a whole /64, so it counts as one client. */
export function networkOf(address: string): string {
  return ipaddr.IPv6.isValid(address) ? ipaddr.IPv6.networkAddressFromCIDR(`${address}/64`).toString() : address
}

function limiter(studio: Studio, limit: keyof typeof ATTEMPTS): RateLimiterAbstract {
  return new RateLimiterPrisma({
    storeClient: studio.db,
    tableName: 'throttle',
    keyPrefix: limit,
    points: ATTEMPTS[limit],
    duration: WINDOW / SECOND,
    clearExpiredByTimeout: false,
  })
}
