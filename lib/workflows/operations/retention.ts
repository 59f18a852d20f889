import { DAY, later, SECOND } from '@/lib/base/time'
import type { PeriodicTask } from '@/lib/context/periodic-task'
import { SHORT_STEP_MS, waitForGap } from '@/lib/subjects/runs/gap'
import { deleteEmptyBlocks } from '@/lib/workflows/history/search/index-sql'
import {
  deleteOldOutages,
  deleteOldRegistrations,
  deleteOldRuns,
  deleteOldSchedules,
  deleteOldTokenDays,
  deleteOldUsageWithoutRun,
} from './retention-sql'

export const PRUNE_BATCH = 500
const BATCHES_PER_ROUND = 10

const DELETIONS = [
  deleteOldRuns,
  deleteOldUsageWithoutRun,
  deleteOldTokenDays,
  deleteOldRegistrations,
  deleteOldSchedules,
  deleteOldOutages,
]

/** Each batch is one short statement, and a run of batches gives way to large bursts. */
export const pruneHistory: PeriodicTask = {
  name: 'prune-history',
  everyMs: 15 * SECOND,
  async run({ db, clock, settings: { retentionDays } }, stopping) {
    if (!retentionDays) return
    const before = later(clock.now(), -retentionDays * DAY)
    for (const deleteOld of DELETIONS) {
      for (let batches = 0; batches < BATCHES_PER_ROUND; batches++) {
        if ((await deleteOld(db, before, PRUNE_BATCH)) < PRUNE_BATCH) break
        await waitForGap({ db, clock }, SHORT_STEP_MS, stopping)
      }
    }
    await db.$transaction(deleteEmptyBlocks)
  },
}
