import { DAY, later } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { deleteOutdatedAlerts, tryLockGathering } from './event-sql'
import { outcomeOf } from './outcome'
import { stillTrue } from './truth'

export const KEPT_DAYS = 90
/** A message still pending after this many days expires. Only a long stop or a restore can delay one that much. */
export const PENDING_DAYS = 3
const PRUNE_BATCH = 500
const OUTDATED_BATCH = 2500

/** Removes one batch of old rows. True if more may be left. */
export async function pruneBatch(studio: Studio): Promise<boolean> {
  const { db, clock } = studio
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
  // Gathering also deletes alerts, in another order, so this takes its lock to avoid a deadlock.
  const outdated = await db.$transaction(async (tx) =>
    (await tryLockGathering(tx)) ? deleteOutdatedAlerts(tx, stillTrue(studio), OUTDATED_BATCH) : 0,
  )
  return Math.max(expired.count, removed.count) === PRUNE_BATCH || outdated === OUTDATED_BATCH
}
