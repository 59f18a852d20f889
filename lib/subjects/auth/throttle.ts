import ipaddr from 'ipaddr.js'
import { type RateLimiterAbstract, RateLimiterPrisma, RateLimiterRes } from 'rate-limiter-flexible'
import { StudioError } from '@/lib/base/errors'
import type { MessageKey } from '@/lib/base/phrase'
import { MINUTE, SECOND } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { hashToken } from './tokens'

const WINDOW = 15 * MINUTE

/** Attempts in each window, counted in the database so that all nodes share them. */
export const ATTEMPTS = {
  passwordFromAddress: 10,
  passwordOfAccount: 100,
  guessFromAddress: 100,
  codeOfAccount: 5,
  ssoFromAddress: 100,
  resetMailToAccount: 3,
  resetMailFromAddress: 30,
  invitationMailByUser: 50,
  invitationMailToAddress: 3,
  deviceStartFromAddress: 30,
  deviceCodeByUser: 20,
  alertTestByUser: 30,
  resultSendByUser: 60,
} as const

type Limit = keyof typeof ATTEMPTS

/** A limit, and whose attempts it counts. With a client, each client's attempts at the subject are counted apart. */
export type Counter = [limit: Limit, subject: string, client?: string]

/** Counts one attempt, or refuses it with 429. Never call it inside a transaction. */
export async function throttle(studio: Studio, counters: Counter[]): Promise<void> {
  for (const counter of counters) await spend(limiter(studio, counter), keyOf(counter), 'auth.tooManyAttempts')
}

/** Counts only the attempts that fail. Each is counted before it runs, so parallel guesses gain nothing. */
export async function throttleFailures<Value>(
  studio: Studio,
  counters: Counter[],
  attempt: () => Promise<Value>,
): Promise<Value> {
  await throttle(studio, counters)
  const value = await attempt()
  for (const counter of counters) await limiter(studio, counter).reward(keyOf(counter))
  return value
}

/** Forgets the wrong passwords given for an account, by every client. Each client's own count of guesses stays. */
export async function liftSignInLock(tx: Tx, email: string): Promise<void> {
  const limits: Limit[] = ['passwordFromAddress', 'passwordOfAccount']
  await tx.throttle.deleteMany({
    where: { OR: limits.map((limit) => ({ key: { startsWith: keyOf([limit, email]) } })) },
  })
}

export async function liftCodeLock(tx: Tx, userId: string): Promise<void> {
  await tx.throttle.deleteMany({ where: { key: keyOf(['codeOfAccount', userId]) } })
}

/** True for only one of all who bring the same thing within a window, on any node. */
export async function isFirstUse({ db }: Studio, subject: string): Promise<boolean> {
  const data = { key: `used:${hashToken(subject)}`, points: 1, expire: new Date(Date.now() + WINDOW) }
  return (await db.throttle.createMany({ data, skipDuplicates: true })).count === 1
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

function keyOf([limit, subject, client]: Counter): string {
  return `${limit}:${hashToken(subject)}${client === undefined ? '' : `:${hashToken(client)}`}`
}

function limiter(studio: Studio, [limit]: Counter): RateLimiterAbstract {
  return new RateLimiterPrisma({
    storeClient: studio.db,
    tableName: 'throttle',
    keyPrefix: '',
    points: ATTEMPTS[limit],
    duration: WINDOW / SECOND,
    clearExpiredByTimeout: false,
  })
}
