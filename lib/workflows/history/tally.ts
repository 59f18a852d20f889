import { later, MINUTE, SECOND } from '@/lib/base/time'
import type { PeriodicTask } from '@/lib/context/periodic-task'
import { SHORT_STEP_MS, waitForGap } from '@/lib/subjects/runs/gap'
import { changeMemberTally, selectTallyChanges } from './member-tally-sql'
import { hasDeltas, moveDeltas } from './tally-sql'

const BATCH = 125
const BATCHES_PER_ROUND = 400
const MISSIONS_PER_ROUND = 200
const MISSION_STEP_MS = SECOND
const LONGEST_ROUND_MS = MINUTE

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

/** Makes each member's own tallies follow their missions. Totals are exact without this task too. */
export const tallyMembers: PeriodicTask = {
  name: 'tally-members',
  everyMs: 15 * SECOND,
  async run(studio, stopping) {
    const until = later(studio.clock.now(), LONGEST_ROUND_MS)
    for (const { sign, ...mission } of await selectTallyChanges(studio.db, MISSIONS_PER_ROUND)) {
      // A mission with a long history has thousands of tallies, so this gives way to every start.
      await waitForGap(studio, MISSION_STEP_MS, stopping)
      if (stopping?.aborted) return
      await studio.db.$transaction((tx) => changeMemberTally(tx, mission, sign))
      if (studio.clock.now() > until) return
    }
  },
}
