import { keyBy, uniq } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import type { Db } from '@/lib/db/client'
import { visibleTo } from '@/lib/subjects/schedules/find'
import { type Conditions, forecastSpans } from '@/lib/subjects/schedules/forecast'
import type { ScheduleRow } from '@/lib/subjects/schedules/row'
import { selectChainIds } from '@/lib/subjects/schedules/upstream-sql'
import type { Period } from './period'
import { comingTallies, type Tally, UNDRAWN } from './timeline-marks'

/** Bounds the query. A schedule whose chain reaches further gets no coming marks. */
const MAX_UPSTREAMS = 200

/** The schedules that these follow, directly or not, as far as the actor may see them. */
export async function loadUpstreams(db: Db, actor: Actor, schedules: ScheduleRow[]): Promise<ScheduleRow[]> {
  const followed = uniq(schedules.flatMap(({ after }) => after ?? []))
  if (followed.length === 0) return []
  const ids = await selectChainIds(db, followed, MAX_UPSTREAMS)
  return db.schedule.findMany({ where: { ...visibleTo(actor), id: { in: ids } }, omit: { input: true } })
}

/**
 * Returns the coming runs of a schedule. One that follows another has a run to expect for each start of the first of its
 * chain, unless a schedule on the way will not run then.
 */
export function forecasterOf(
  upstreams: ScheduleRow[],
  conditions: Conditions,
  period: Period,
  now: Date,
): (schedule: ScheduleRow) => Tally[] {
  const byId = keyBy(upstreams, ({ id }) => id)
  const known = new Map<string, Tally[]>()

  function follow(schedule: ScheduleRow, upstream: ScheduleRow): Tally[] {
    const starts = talliesOf(upstream).filter(({ reason }) => !reason)
    const spans = forecastSpans({ ...schedule, id: undefined, spreadSeconds: 0 }, conditions, period.from, period.to)
    return starts.flatMap(({ atMs }): Tally[] => {
      const reason = spans.find(({ toMs }) => atMs < toMs)?.reason ?? null
      if (UNDRAWN.includes(reason)) return []
      return [
        { atMs, kind: reason ? 'will_skip' : 'expected', reason, count: 1, runId: null, afterName: upstream.name },
      ]
    })
  }

  function find(schedule: ScheduleRow): Tally[] {
    if (!schedule.after) return comingTallies(schedule, conditions, period, now)
    const upstream = byId[schedule.after]
    return upstream && schedule.upstreamProblem !== 'upstream_hidden' ? follow(schedule, upstream) : []
  }

  function talliesOf(schedule: ScheduleRow): Tally[] {
    const tallies = known.get(schedule.id) ?? find(schedule)
    known.set(schedule.id, tallies)
    return tallies
  }

  return talliesOf
}
