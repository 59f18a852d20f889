import { SECOND } from '@/lib/base/time'
import type { PeriodicTask } from '@/lib/context/periodic-task'
import { Prisma } from '@/lib/db/client'
import { patchRows, selectRows } from '@/lib/db/rows'
import { SHORT_STEP_MS, waitForGap } from '@/lib/subjects/runs/gap'
import { selectStretches } from './forecast-sql'
import { unlessUnreadable } from './readable'
import { loadDaysOffForSlots, slotsFor } from './slots'

const BATCH = 500

/**
 * Counts the slots of each stretch of skipped slots whose `slotCount` is 0. SQL cannot evaluate a timing, so a
 * statement that changes a stretch sets the count to 0 and leaves it to this task.
 */
export const countStretches: PeriodicTask = {
  name: 'count-stretches',
  everyMs: 15 * SECOND,
  async run({ db, clock }, stopping) {
    for (let more = true; more; ) {
      const uncounted = await selectRows<{ id: string }>(db, 'runs', ['id'], Prisma.sql`"slotCount" = 0 LIMIT ${BATCH}`)
      if (uncounted.length === 0) return
      await waitForGap({ db, clock }, SHORT_STEP_MS, stopping)
      const stretches = await selectStretches(
        db,
        uncounted.map(({ id }) => id),
      )
      const daysOff = await loadDaysOffForSlots(db, stretches)
      const counts = stretches.map(({ id, scheduledFor, missedThrough, ...timing }) => {
        const countOthers = (): number => slotsFor(timing, daysOff).count(scheduledFor, missedThrough)
        return { id, slotCount: 1 + unlessUnreadable(timing, clock.now(), countOthers, 0) }
      })
      await patchRows(db, 'runs', counts)
      more = counts.length === BATCH
    }
  },
}
