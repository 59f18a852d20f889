import type { Chore, Studio } from '@/lib/core/studio'
import { HOUR, later, MINUTE, SECOND } from '@/lib/core/time'
import { findAlertWork } from '@/lib/db/sql/alerts'
import { deliverBatch } from './deliver'
import { gatherBatch } from './gather'
import { pruneBatch } from './prune'
import { openQueue, recoverAbandoned } from './queue'
import { remindBatch } from './remind'

const ROUND_MS = 5 * SECOND
const BATCHES_PER_ROUND = 8

/** What is left waits for the next round, before which the engine lets starts go first. */
async function inBatches(studio: Studio, batch: (studio: Studio) => Promise<boolean>): Promise<void> {
  const deadline = later(studio.clock.now(), ROUND_MS)
  for (let left = BATCHES_PER_ROUND; left > 0 && studio.clock.now() < deadline; left--) {
    if (!(await batch(studio))) return
  }
}

export const sendAlerts: Chore = {
  name: 'send-alerts',
  everyMs: ROUND_MS,
  async run(studio) {
    const { toGather, toSend } = await findAlertWork(studio.db, studio.clock.now())
    if (!toGather && !toSend) return
    await openQueue(studio)
    if (toGather) await inBatches(studio, gatherBatch)
    if (toSend) await recoverAbandoned(studio)
    await inBatches(studio, deliverBatch)
  },
}

/** Its rounds are closer than a message's quiet time, so a day's reminders make one message however many they are. */
export const remindOfBroken: Chore = {
  name: 'remind-of-broken',
  everyMs: MINUTE,
  run: (studio) => inBatches(studio, remindBatch),
}

export const pruneAlerts: Chore = {
  name: 'prune-alerts',
  everyMs: HOUR,
  run: (studio) => inBatches(studio, pruneBatch),
}

export const alertChores: Chore[] = [sendAlerts, remindOfBroken, pruneAlerts]
