import { SECOND } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { alertOutbox } from './alert-outbox'
import type { Outbox } from './outbox'
import { outcomeOf } from './outcome'
import {
  type Attempt,
  type Channel,
  claimAttempts,
  endAttempt,
  HEARTBEAT_SECONDS,
  MAX_ATTEMPTS,
  type MessageKind,
  touchAttempts,
} from './queue'
import { heedReceiver } from './receiver'
import { resultOutbox } from './results/outbox'

const TOUCH_EVERY_MS = (HEARTBEAT_SECONDS * SECOND) / 5

const OUTBOXES: Record<MessageKind, Outbox> = { alert: alertOutbox, result: resultOutbox }

/** Makes one attempt at each of a few messages that are due. True if more may be waiting. */
export async function deliverBatch(studio: Studio, kind: MessageKind, channel: Channel): Promise<boolean> {
  const attempts = await claimAttempts(studio, kind, channel)
  if (attempts.length === 0) return false
  const done = new AbortController()
  const touching = keepTouching(studio, attempts, done.signal)
  await Promise.all(
    attempts.map((attempt) =>
      // The queue hands out again an attempt that was never ended.
      deliver(studio, OUTBOXES[kind], attempt).catch((err) =>
        studio.log.error({ err, kind, messageId: attempt.id }, 'A message was not sent'),
      ),
    ),
  )
  done.abort()
  await touching
  return true
}

async function keepTouching(studio: Studio, attempts: Attempt[], until: AbortSignal): Promise<void> {
  for (;;) {
    await studio.clock.sleep(TOUCH_EVERY_MS, until)
    if (until.aborted) return
    await touchAttempts(studio, attempts).catch((err: unknown) =>
      studio.log.warn({ err }, 'The heartbeat of the messages being sent could not be stored'),
    )
  }
}

async function deliver(studio: Studio, outbox: Outbox, attempt: Attempt): Promise<void> {
  const { db, clock } = studio
  const tried = await outbox(studio, attempt.id)
  if (!tried) return db.$transaction((tx) => endAttempt(studio, tx, attempt, false))

  const attempts = attempt.retryCount + 1
  const outcome = outcomeOf(tried.problem, attempts < MAX_ATTEMPTS)
  await db.$transaction(async (tx) => {
    const now = clock.now()
    if (tried.webhook) await heedReceiver(tx, tried.webhook, tried.problem, now)
    await tried.store(tx, { ...outcome, attempts, attemptedAt: now })
    await endAttempt(studio, tx, attempt, outcome.state === 'pending')
  })
}
