import { attempt, compact, groupBy, sortBy, sumBy } from 'es-toolkit'
import type { Locale } from '@/lib/base/locale'
import { say } from '@/lib/base/phrase'
import { later, SECOND } from '@/lib/base/time'
import { RUN_REASONS } from '@/lib/subjects/runs/states'
import { type DaysOff, nameOfDayOff } from '@/lib/subjects/schedules/days-off'
import {
  type Conditions,
  followingSlot,
  forecastSlot,
  type Hindrance,
  spreadMs,
} from '@/lib/subjects/schedules/forecast'
import type { SkippedStretch } from '@/lib/subjects/schedules/forecast-sql'
import { labelHindrance } from '@/lib/subjects/schedules/hindrance'
import type { ScheduleRow } from '@/lib/subjects/schedules/row'
import { slotsFor } from '@/lib/subjects/schedules/slots'
import { firstComingSlot } from '@/lib/subjects/schedules/upcoming'
import { byStretch, cellOf, type Period, slotsIn, slotsWithin } from './period'
import type { Mark } from './timeline-schemas'
import type { RunCell } from './timeline-sql'

/** Some slots or runs, before they are gathered by cell. */
export interface Tally extends Pick<Mark, 'kind' | 'count' | 'runId'> {
  atMs: number
  reason: Hindrance | null
  isRetry?: boolean
  /** The name of the schedule that it waits for. */
  afterName?: string
  /** The name of its day off. It is looked up only for the first tally of a mark. */
  nameDay?(): string | null
}

/** These leave no run to draw, or have one that is drawn already. */
export const UNDRAWN: (Hindrance | null)[] = ['paused', 'capability_withdrawn', 'not_started', 'ended', 'already_run']

/** One mark for each kind and reason in each cell, oldest first. */
export function toMarks(tallies: Tally[], period: Period, locale: Locale): Mark[] {
  const within = tallies.filter(({ atMs }) => Number(period.from) <= atMs && atMs < Number(period.to))
  const alike = groupBy(
    sortBy(within, ['atMs']),
    ({ atMs, kind, reason, isRetry = false }) => `${cellOf(period, atMs)} ${kind} ${reason} ${isRetry}`,
  )
  return Object.values(alike).map((same) => {
    const { atMs, kind, reason, runId, isRetry, afterName, nameDay } = same[0] as Tally
    const notes = compact([
      isRetry && say(locale, 'recovery.try.mark'),
      afterName && say(locale, 'timeline.marks.after', { name: afterName }),
      reason && labelHindrance(reason, locale, nameDay?.()),
    ])
    return {
      at: new Date(atMs).toISOString(),
      kind,
      reason: RUN_REASONS.find((known) => known === reason) ?? null,
      note: notes.join(' · ') || null,
      count: sumBy(same, ({ count }) => count),
      runId,
    }
  })
}

export function pastTallies(cells: RunCell[], stretches: SkippedStretch[], daysOff: DaysOff, period: Period): Tally[] {
  // The only planned runs among them are retries, which no forecast draws.
  const runs = cells
    .filter(({ isStretch }) => !isStretch)
    .map(
      (cell): Tally => ({
        ...cell,
        kind: cell.state === 'planned' ? 'coming' : cell.state,
        nameDay: () => cell.dayName,
      }),
    )
  const skipped = stretches.flatMap(({ id, scheduledFor, missedThrough, reason, ...rhythm }) =>
    slotsWithin(slotsIn(period, rhythm, daysOff), scheduledFor, missedThrough).map(
      (atMs): Tally => ({ atMs, kind: 'skipped', reason, count: 1, runId: id }),
    ),
  )
  return [...runs, ...skipped]
}

/** A timing that cannot be read has none. */
export function comingTallies(schedule: ScheduleRow, conditions: Conditions, period: Period, now: Date): Tally[] {
  const [, tallies] = attempt(() => {
    const first = firstComingSlot(schedule, conditions, now)
    if (!first) return []
    const justBefore = later(period.from, -1)
    // A spread may carry the last slot before the period into it.
    const carried = slotsFor(schedule, conditions.daysOff)
      .last(later(justBefore, -schedule.spreadSeconds * SECOND), justBefore, 1)
      .map(Number)
    const ahead = [...carried, ...slotsIn(period, schedule, conditions.daysOff)].filter((slot) => slot > Number(now))
    const slots = first <= now ? [Number(first), ...ahead] : ahead
    return byStretch(schedule, conditions, slots).flatMap(({ reason, slots: same }) => {
      if (UNDRAWN.includes(reason)) return []
      const kind = reason ? 'will_skip' : 'coming'
      const daysOff = reason === 'excluded' ? conditions.daysOff : undefined
      return startsOf(schedule, conditions, same).map((atMs, index): Tally => {
        const nameDay = daysOff && (() => nameOfDayOff(daysOff, schedule, new Date(same[index] ?? atMs)))
        return { atMs, kind, reason, count: 1, runId: null, nameDay }
      })
    })
  })
  return tallies ?? []
}

/** Only the first slot can be stored already or held by a freeze, so the others need no forecast of their own. */
function startsOf(schedule: ScheduleRow, conditions: Conditions, slots: number[]): number[] {
  return slots.map((slot, index) => {
    if (index === 0) return Number(forecastSlot(schedule, conditions, new Date(slot)).startAt)
    const following = slots[index + 1] ?? followingSlot(schedule, conditions, new Date(slot))
    return slot + spreadMs(schedule, slot, following)
  })
}
