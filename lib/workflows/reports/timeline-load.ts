import { setImmediate } from 'node:timers/promises'
import { sumBy } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import { later, MINUTE } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { loadObstacles } from '@/lib/subjects/schedules/conditions'
import { loadDaysOff } from '@/lib/subjects/schedules/days-off'
import { loadFreezes } from '@/lib/subjects/workspace/freeze-history'
import { chooseSchedules, selectAgentIds } from '@/lib/workflows/history/chosen-schedules'
import { byStretch, cellOf, periodOf, slotsIn, viewPeriod } from './period'
import type { TimelineLoad, TimelineLoadQuery } from './schemas'
import { type SharedTerms, selectSharedTerms } from './timeline-sql'

/** Schedules that share a timing are worked out once. The most common timings come first, up to both limits. */
const MAX_TIMINGS = 2000
const MAX_LOAD_SLOTS = 200_000

/** Other requests share this thread, so the work yields to them after this many timings. */
const TIMINGS_PER_BATCH = 50

/** The starts that were due in each past cell, by the terms of that time, and those forecast for each coming one. */
export async function getTimelineLoad(studio: Studio, actor: Actor, query: TimelineLoadQuery): Promise<TimelineLoad> {
  const { db, clock } = studio
  const { workspaceId } = actor
  const now = clock.now()
  const period = periodOf(query, now)
  const after = later(period.from, -1)
  const chosen = await chooseSchedules(db, actor, query)
  const obstacles = await loadObstacles(studio, db, period.to > now ? await selectAgentIds(db, chosen) : [], now)
  const timings = await selectSharedTerms(
    db,
    { chosen, hinderedIds: [...obstacles.keys()] },
    { after, through: later(period.to, -1), now },
    MAX_TIMINGS,
  )
  const daysOff = await loadDaysOff(db, timings)
  const conditions = { daysOff, obstacles, freezes: await loadFreezes(db, [workspaceId], period.from, period.to) }
  const cells = new Array<number>(cellOf(period, Number(period.to))).fill(0)
  const fromMs = period.from.getTime()
  const minutes = new Int32Array((period.to.getTime() - fromMs) / MINUTE)
  let [done, worked] = [0, 0]

  for (const timing of timings) {
    if (worked > MAX_LOAD_SLOTS) break
    if (done++ % TIMINGS_PER_BATCH === 0) await setImmediate()
    const terms = {
      ...timing,
      workspaceId,
      agentId: timing.agentId ?? undefined,
      missionId: timing.missionId ?? undefined,
    }
    const slots = slotsIn(period, timing, daysOff)
    const countAt = counterOf(timing)
    for (const stretch of byStretch(terms, conditions, slots)) {
      if (stretch.reason) continue
      for (const slot of stretch.slots) {
        const count = countAt(slot)
        const cell = cellOf(period, slot)
        const minute = Math.floor((slot - fromMs) / MINUTE)
        cells[cell] = (cells[cell] ?? 0) + count
        if (!timing.isSpread) minutes[minute] = (minutes[minute] ?? 0) + count
      }
    }
    worked += slots.length
  }

  const most = Math.max(...minutes)
  const all = timings[0]?.allSchedules ?? 0
  const isWhole = done === timings.length && done < MAX_TIMINGS
  return {
    ...viewPeriod(period),
    cells,
    peak: most > 0 ? { at: later(period.from, minutes.indexOf(most) * MINUTE).toISOString(), count: most } : null,
    schedules: all,
    counted: isWhole
      ? all
      : Math.min(
          all - 1,
          sumBy(timings.slice(0, done), (timing) => timing.schedules),
        ),
  }
}

/** How many schedules had the terms at a slot. It must be asked about slots in order. */
function counterOf({ spans }: SharedTerms): (slot: number) => number {
  const steps = spans
    .flatMap(([after, through, count]) => [
      { after, by: count },
      { after: through, by: -count },
    ])
    .sort((one, other) => other.after - one.after)
  let count = 0
  return (slot) => {
    while ((steps.at(-1)?.after ?? slot) < slot) count += steps.pop()?.by ?? 0
    return count
  }
}
