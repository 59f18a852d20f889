import type { Studio } from '@/lib/context/studio'
import { requeueAlerts, resetQueues } from './queue'

/** Once the clock has gone back, every wait ends at once, since it would last until the clock had caught up. */
export async function rewindMessages(studio: Studio): Promise<void> {
  const { db, clock } = studio
  await resetQueues(studio, 'alert')
  await resetQueues(studio, 'result')
  const now = clock.now()
  await db.alertWebhook.updateMany({ data: { retryAt: null, nextResultAt: null } })
  await db.alertReminderRound.deleteMany({ where: { dueAt: { gt: now } } })
  await db.alertMessage.updateMany({ where: { state: 'gathering', closesAt: { gt: now } }, data: { closesAt: now } })
  await db.resultDelivery.updateMany({ where: { state: 'pending' }, data: { queued: false } })
  await requeueAlerts(studio, db)
}
