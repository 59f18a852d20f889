import type { Studio } from '@/lib/core/studio'
import { outcomeOf } from './outcome'
import { type Attempt, claimAttempts, endAttempt, MAX_ATTEMPTS } from './queue'
import { sendMessage } from './send'

/** Mail servers refuse a client that opens many connections at once. */
const SENT_AT_ONCE = 10

/** Makes one attempt at each of a few messages that are due. True if more may be waiting. */
export async function deliverBatch(studio: Studio): Promise<boolean> {
  const attempts = await claimAttempts(studio, SENT_AT_ONCE)
  await Promise.all(
    attempts.map((attempt) =>
      // The queue hands out again an attempt that was never ended.
      deliver(studio, attempt).catch((err) => studio.log.error({ err, alertId: attempt.id }, 'An alert was not sent')),
    ),
  )
  return attempts.length === SENT_AT_ONCE
}

async function deliver(studio: Studio, attempt: Attempt): Promise<void> {
  const { db, clock } = studio
  const where = { id: attempt.id, state: 'pending' } as const
  const message = await db.alertMessage.findUnique({ where, include: { webhook: true } })
  if (!message) return db.$transaction((tx) => endAttempt(studio, tx, attempt, false))

  const attempts = attempt.retryCount + 1
  const outcome = outcomeOf(await sendMessage(studio, message), attempts < MAX_ATTEMPTS)
  await db.$transaction(async (tx) => {
    await tx.alertMessage.updateMany({ where, data: { ...outcome, attempts, attemptedAt: clock.now() } })
    await endAttempt(studio, tx, attempt, outcome.state === 'pending')
  })
}
