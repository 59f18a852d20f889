import { MINUTE } from '@/lib/base/time'
import { HORIZON } from '@/lib/cron/next'
import { cronSeries } from './cron-series'
import { intervalSeries } from './interval-series'
import { movesIn, withMoves } from './pinned-moves'
import { LONGEST_GAP_MS, midnightOf, type Pace, type Series } from './series'
import { dependsOnDaysOff, type PinnedTiming } from './timing'
import { shiftBetween, wallOf } from './wall-clock'
import { type IsDayOff, workingDays } from './working-days'

/** When a timing of any kind is due, between its start and its end. Every span is (after, through]. */
export interface Slots {
  /** Null when there will never be another. */
  next(after: Date): Date | null
  following(after: Date, count: number): Date[]
  /** The first `limit` of a span. */
  between(after: Date, through: Date, limit?: number): Date[]
  /** The last `count` of a span, oldest first. A long span costs little more than a short one. */
  last(after: Date, through: Date, count: number): Date[]
  count(after: Date, through: Date): number
  pace(now: Date): Pace
  /** The slot of a timing that has only one, and ends with it. */
  only: Date | null
}

/** The one source of slots, for the engine and for every page and command. It throws if the timing cannot be read. */
export function slotsOf(timing: PinnedTiming, isDayOff?: IsDayOff): Slots {
  const series = seriesOf(timing, isDayOff)
  const start = timing.startsAt ? timing.startsAt.getTime() - 1 : Number.NEGATIVE_INFINITY
  const end = timing.endsAt?.getTime() ?? Number.POSITIVE_INFINITY
  const spanOf = (after: Date, through: Date): [number, number] => [
    Math.max(after.getTime(), start),
    Math.min(through.getTime(), end),
  ]

  function next(after: Date): Date | null {
    const from = Math.max(after.getTime(), start)
    const [slot] = series.next ? [series.next(from)] : series.walk(from, Math.min(from + HORIZON, end))
    return slot !== undefined && slot <= end ? new Date(slot) : null
  }

  return {
    next,
    following(after, count) {
      const slots: Date[] = []
      for (let slot = next(after); slot && slots.length < count; slot = next(slot)) slots.push(slot)
      return slots
    },
    between: (after, through, limit = Number.POSITIVE_INFINITY) => take(series, ...spanOf(after, through), limit),
    last: (after, through, count) => takeLast(series, ...spanOf(after, through), count),
    count: (after, through) => countOf(series, ...spanOf(after, through)),
    pace: (now) => series.pace(now.getTime()),
    only: series.only === undefined ? null : new Date(series.only),
  }
}

function seriesOf(timing: PinnedTiming, isDayOff?: IsDayOff): Series {
  const { cron, every, at, after, timezone, startsAt } = timing
  const ruled = dependsOnDaysOff(timing) ? workingDays(timing.onDayOff, isDayOff) : null
  const moves = timing.pinnedDays?.length ? movesIn(timing.pinnedDays) : null
  const working = moves?.size ? withMoves(ruled ?? workingDays(), moves) : ruled
  if (cron) return cronSeries({ cron, timezone }, working)
  if (every && startsAt) return intervalSeries(every, startsAt.getTime(), timezone, working)
  if (after) return UNTIMED
  if (!at) throw new Error('The schedule has no timing')
  const day = midnightOf(wallOf(at.getTime(), timezone))
  return once(shiftBetween(day, working?.targetOf(day) ?? day, timezone)(at.getTime()))
}

/** A schedule that follows another gets its slots from that one's runs, so the clock gives it none. */
const UNTIMED: Series = { walk: () => [], pace: () => ({ average: 0, most: 0, shortestGapMs: LONGEST_GAP_MS }) }

function once(only: number): Series {
  return {
    only,
    next: (after) => (after < only ? only : undefined),
    walk: (after, through) => (after < only && only <= through ? [only] : []),
    pace: () => ({ average: 0, most: 1, shortestGapMs: LONGEST_GAP_MS }),
  }
}

function take(series: Series, after: number, through: number, limit: number): Date[] {
  const slots: Date[] = []
  if (limit <= 0) return slots
  for (const slot of series.walk(after, through)) {
    if (slots.push(new Date(slot)) >= limit) break
  }
  return slots
}

function takeLast(series: Series, first: number, last: number, count: number): Date[] {
  if (count <= 0) return []
  let tooEarly: number | null = null
  let tooLate = last
  // It looks ever further back until it finds too many, and then bisects.
  for (let from = Math.max(first, last - count * MINUTE); ; ) {
    const slots = take(series, from, last, count + 1)
    if (slots.length === count || (slots.length < count && from === first)) return slots
    if (slots.length > count) tooEarly = from
    else tooLate = from
    from = tooEarly === null ? Math.max(first, last - 8 * (last - from)) : Math.ceil((tooEarly + tooLate) / 2)
  }
}

function countOf(series: Series, after: number, through: number): number {
  if (series.count) return series.count(after, through)
  let count = 0
  for (const _ of series.walk(after, through)) count++
  return count
}
