import type { Chore } from '@/lib/core/studio'
import { DAY, later, SECOND } from '@/lib/core/time'
import { deleteOldRuns } from '@/lib/db/sql/ops'

export const PRUNE_BATCH = 500
const BATCHES_PER_ROUND = 10

/** Each batch is one short statement, so that starts and pages get the database in between. */
export const pruneRuns: Chore = {
  name: 'prune-runs',
  everyMs: 15 * SECOND,
  async run({ db, clock, settings: { retentionDays } }) {
    if (!retentionDays) return
    const before = later(clock.now(), -retentionDays * DAY)
    for (let batches = 0; batches < BATCHES_PER_ROUND; batches++) {
      if ((await deleteOldRuns(db, before, PRUNE_BATCH)) < PRUNE_BATCH) return
    }
  },
}
