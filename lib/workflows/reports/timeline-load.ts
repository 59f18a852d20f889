import { setImmediate } from 'node:timers/promises'
import sortedIndex from 'es-toolkit/compat/sortedIndex'
import type { Actor } from '@/lib/base/actor'
import { later, MINUTE } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { loadObstacles } from '@/lib/subjects/schedules/conditions'
import { loadDaysOff } from '@/lib/subjects/schedules/days-off'
import { forecastSpans } from '@/lib/subjects/schedules/forecast'
import { loadFreezes } from '@/lib/subjects/workspace/freeze-history'
import { chooseSchedules, selectAgentIds } from '@/lib/workflows/history/chosen-schedules'
import { cellOf, periodOf, slotsByCron, viewPeriod } from './period'
import { type Group, selectGroups } from './timeline-load-sql'
import type { TimelineLoad, TimelineLoadQuery } from './timeline-schemas'

/** The most common timings come first, up to each of these limits. */
const MOST = { groups: 2000, entries: 50_000, slots: 500_000 }

/** Other requests share this thread, so the work yields to them after this many timings. */
const TIMINGS_PER_BATCH = 500

/** The starts that were due in each past cell, by the terms of that time, and those forecast for each coming one. */
export async function getTimelineLoad(studio: Studio, actor: Actor, query: TimelineLoadQuery): Promise<TimelineLoad> {
  const { db, clock } = studio
  const { workspaceId } = actor
  const now = clock.now()
  const period = periodOf(query, now)
  const chosen = await chooseSchedules(db, actor, query)
  const obstacles = await loadObstacles(studio, db, period.to > now ? await selectAgentIds(db, chosen) : [], now)
  const groups = await selectGroups(
    db,
    { chosen, hinderedIds: [...obstacles.keys()] },
    { after: later(period.from, -1), through: later(period.to, -1), now },
    MOST,
  )
  const daysOff = await loadDaysOff(db, groups)
  const conditions = { daysOff, obstacles, freezes: await loadFreezes(db, [workspaceId], period.from, period.to) }
  const fromMs = period.from.getTime()
  const minuteCount = (period.to.getTime() - fromMs) / MINUTE
  const [onTime, spread] = [new Int32Array(minuteCount), new Int32Array(minuteCount)]
  const done = { timings: 0, entries: 0, slots: 0 }

  for (const group of groups) {
    const { agentId, missionId } = group
    const terms = { ...group, workspaceId, agentId: agentId ?? undefined, missionId: missionId ?? undefined }
    // What hinders a slot depends on its instant and not on its expression, so the whole group shares the answer.
    const open = forecastSpans(terms, conditions, period.from, period.to).filter(({ reason }) => !reason)
    const slotsOf = slotsByCron(period, group, daysOff)
    const minutes = group.isSpread ? spread : onTime
    for (const { cron, after, through, count } of timingsOf(group)) {
      if (done.slots > MOST.slots) break
      if (++done.timings % TIMINGS_PER_BATCH === 0) await setImmediate()
      const slots = open.length > 0 ? slotsOf(cron) : []
      for (const span of open) {
        const [first, end] = [Math.max(span.fromMs, after + 1), Math.min(span.toMs, through + 1)]
        for (let index = sortedIndex(slots, first); (slots[index] ?? end) < end; index++, done.slots++) {
          const minute = Math.floor(((slots[index] as number) - fromMs) / MINUTE)
          minutes[minute] = (minutes[minute] ?? 0) + count
        }
      }
      done.entries += count
    }
  }

  const cells = new Array<number>(Math.ceil((minuteCount * MINUTE) / period.cellMs)).fill(0)
  onTime.forEach((count, minute) => {
    const cell = cellOf(period, fromMs + minute * MINUTE)
    cells[cell] = (cells[cell] ?? 0) + count + (spread[minute] ?? 0)
  })
  const most = Math.max(...onTime)
  const { allSchedules = 0, allEntries = 0 } = groups[0] ?? {}
  return {
    ...viewPeriod(period),
    cells,
    peak: most > 0 ? { at: later(period.from, onTime.indexOf(most) * MINUTE).toISOString(), count: most } : null,
    schedules: allSchedules,
    // Each entry that was left out is taken for a schedule, so that this never claims too many.
    counted: Math.max(0, allSchedules - (allEntries - done.entries)),
  }
}

/** How many of the group's schedules have each expression, between which instants. The most common come first. */
function timingsOf({ spans }: Group): { cron: string | null; after: number; through: number; count: number }[] {
  const timings = spans.flatMap(([after, through, crons]) => {
    const counts = new Map<string | null, number>()
    for (const cron of crons) counts.set(cron, (counts.get(cron) ?? 0) + 1)
    return [...counts].map(([cron, count]) => ({ cron, after, through, count }))
  })
  return timings.sort((one, other) => other.count - one.count)
}
