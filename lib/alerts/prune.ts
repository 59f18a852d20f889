import type { Studio } from '@/lib/core/studio'
import { DAY, later } from '@/lib/core/time'
import { outcomeOf } from './outcome'

export const KEPT_DAYS = 90
/** Far past the last retry: only a long stop, or the restore of an old backup, gets a message there. */
const PENDING_DAYS = 3
const PRUNE_BATCH = 500

/** Removes one batch of old rows. True if more may be left. */
export async function pruneBatch({ db, clock }: Studio): Promise<boolean> {
  const daysAgo = (days: number): { lt: Date } => ({ lt: later(clock.now(), -days * DAY) })
  await db.alertReminderRound.deleteMany({ where: { dueAt: daysAgo(2) } })
  const expired = await db.alertMessage.updateMany({
    where: { state: 'pending', closesAt: daysAgo(PENDING_DAYS) },
    data: outcomeOf({ code: 'expired' }, false),
    limit: PRUNE_BATCH,
  })
  const removed = await db.alertMessage.deleteMany({
    where: { state: { in: ['sent', 'failed', 'withheld'] }, closesAt: daysAgo(KEPT_DAYS) },
    limit: PRUNE_BATCH,
  })
  return Math.max(expired.count, removed.count) === PRUNE_BATCH
}
