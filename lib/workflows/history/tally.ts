import { SECOND } from '@/lib/base/time'
import type { PeriodicTask } from '@/lib/context/periodic-task'
import { SHORT_STEP_MS, waitForGap } from '@/lib/subjects/runs/gap'
import { hasDeltas, moveDeltas } from './tally-sql'

const BATCH = 125
const BATCHES_PER_ROUND = 400

/** Totals are exact without this task, which only keeps them quick. Its short statements give way to large bursts. */
export const tallyRuns: PeriodicTask = {
  name: 'tally-runs',
  everyMs: 15 * SECOND,
  async run(studio, stopping) {
    if (!(await hasDeltas(studio.db))) return
    for (let batches = 0; batches < BATCHES_PER_ROUND; batches++) {
      await waitForGap(studio, SHORT_STEP_MS, stopping)
      if ((await moveDeltas(studio.db, BATCH)) < BATCH) return
    }
  },
}
