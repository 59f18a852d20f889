import { later, MINUTE, SECOND } from '@/lib/base/time'
import type { PeriodicTask } from '@/lib/context/periodic-task'
import type { Studio } from '@/lib/context/studio'
import { noteStalls } from '@/lib/subjects/schedules/stalls'
import { deliverBatch } from './deliver'
import { hasAlertsToGather } from './event-sql'
import { gatherBatch } from './gather'
import { pruneBatch } from './prune'
import { type Channel, openQueues, recoverAbandoned } from './queue'
import { remindBatch, remindOfFreezes } from './remind'
import { expireDeliveries } from './results/outbox'
import { hasPendingDeliveries, isPacing, queueDeliveries } from './results/pending'

const ROUND_MS = 5 * SECOND
const BUSY_PAUSE_MS = SECOND
const BATCHES_PER_ROUND = 8
/** A batch of emails is one message, and spends its time outside the database. */
const DELIVERIES_PER_ROUND = 100

/** What is left waits for the next round, so that a backlog does not keep the database to itself. True if any is. */
async function inBatches(
  studio: Studio,
  batch: (studio: Studio) => Promise<boolean>,
  most = BATCHES_PER_ROUND,
): Promise<boolean> {
  const deadline = later(studio.clock.now(), ROUND_MS)
  for (let left = most; left > 0 && studio.clock.now() < deadline; left--) {
    if (!(await batch(studio))) return false
  }
  return true
}

const gatherAlerts: PeriodicTask = {
  name: 'gather-alerts',
  everyMs: ROUND_MS,
  async run(studio) {
    if (!(await hasAlertsToGather(studio.db, studio.clock.now()))) return
    await openQueues(studio, 'alert')
    await inBatches(studio, gatherBatch)
  },
}

function sendAlertsBy(channel: Channel): PeriodicTask {
  return {
    name: `send-alerts-by-${channel}`,
    everyMs: ROUND_MS,
    async run(studio) {
      if (!(await studio.db.alertMessage.findFirst({ where: { state: 'pending' }, select: { id: true } }))) return
      await openQueues(studio, 'alert')
      await recoverAbandoned(studio, 'alert', channel)
      await inBatches(studio, () => deliverBatch(studio, 'alert', channel), DELIVERIES_PER_ROUND)
    },
  }
}

function sendResultsBy(channel: Channel): PeriodicTask {
  return {
    name: `send-results-by-${channel}`,
    everyMs: ROUND_MS,
    async run(studio) {
      if (!(await hasPendingDeliveries(studio.db, channel))) return
      await openQueues(studio, 'result')
      await inBatches(studio, () => queueDeliveries(studio, channel))
      await recoverAbandoned(studio, 'result', channel)
      const hasMore = await inBatches(studio, () => deliverBatch(studio, 'result', channel), DELIVERIES_PER_ROUND)
      if (hasMore || (channel === 'webhook' && (await isPacing(studio)))) return { pauseMs: BUSY_PAUSE_MS }
    },
  }
}

const watchForStalls: PeriodicTask = {
  name: 'watch-for-stalls',
  everyMs: 20 * SECOND,
  async run(studio) {
    await inBatches(studio, noteStalls)
  },
}

/** Its rounds are closer than a message's quiet time, so that a day's reminders share a message. */
const remind: PeriodicTask = {
  name: 'remind-of-broken',
  everyMs: MINUTE,
  async run(studio) {
    await remindOfFreezes(studio)
    await inBatches(studio, remindBatch)
  },
}

const pruneAlerts: PeriodicTask = {
  name: 'prune-alerts',
  everyMs: 10 * MINUTE,
  async run(studio) {
    await inBatches(studio, pruneBatch)
    await inBatches(studio, expireDeliveries)
  },
}

export const notificationTasks: PeriodicTask[] = [
  gatherAlerts,
  sendAlertsBy('email'),
  sendAlertsBy('webhook'),
  sendResultsBy('email'),
  sendResultsBy('webhook'),
  watchForStalls,
  remind,
  pruneAlerts,
]
