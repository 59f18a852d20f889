import { utcMonthOf } from '@/lib/base/month'
import { DAY, HOUR } from '@/lib/base/time'
import type { UsageFacet } from '@/lib/base/usage-facets'
import type { Span } from './totals-sql'

/** A month has four weeks, which begin on its 1st, 8th, 15th and 22nd, so that no week crosses into the next month. */
export const LAST_WEEK = 3

/** Every answer takes its total from this facet, and it has few enough subjects to be tallied by the hour as well. */
export const HOURLY_FACET: UsageFacet = 'mission'

function stretchOf(lengthMs: number, instant: number): Span {
  const from = Math.floor(instant / lengthMs) * lengthMs
  return { from, to: from + lengthMs }
}

/** For each length of time that usage is tallied by, shortest first, the stretch that holds an instant. All are of UTC. */
const GRAINS = {
  hour: (instant: number): Span => stretchOf(HOUR, instant),
  day: (instant: number): Span => stretchOf(DAY, instant),
  week(instant: number): Span {
    const month = GRAINS.month(instant)
    const week = Math.min(LAST_WEEK, Math.floor((instant - month.from) / (7 * DAY)))
    const from = month.from + week * 7 * DAY
    return { from, to: week === LAST_WEEK ? month.to : from + 7 * DAY }
  },
  month(instant: number): Span {
    const { from, to } = utcMonthOf(new Date(instant))
    return { from: from.getTime(), to: to.getTime() }
  },
}

export type Grain = keyof typeof GRAINS

/** A span to add or take away. It is read from the tallies of one grain, or from the runs when it has none. */
export interface UsagePiece extends Span {
  grain: Grain | null
  sign: 1 | -1
}

export function stretchAt(grain: Grain, instant: number): Span {
  return GRAINS[grain](instant)
}

/**
 * Pieces that add up to the span. Each end is rounded to the nearest edge of a longer tally, and the difference is added
 * or taken away, so that all of a month but its last day costs two tallies and not ten. An end at about `now` or
 * later is always rounded up, since next to nothing is then there to take away.
 */
export function usagePiecesOf(facet: UsageFacet, span: Span, now: number): UsagePiece[] {
  const longer: Grain[] = ['day', 'week', 'month']
  const grains: Grain[] = facet === HOURLY_FACET ? ['hour', ...longer] : longer
  return span.from < span.to ? cover(span, span.to > now - HOUR, null, grains) : []
}

function cover({ from, to }: Span, isUpToNow: boolean, grain: Grain | null, [next, ...longer]: Grain[]): UsagePiece[] {
  if (!next) return between(from, to, grain)
  const rounded = { from: nearestEdge(next, from), to: isUpToNow ? stretchAt(next, to - 1).to : nearestEdge(next, to) }
  const corrected = Math.abs(rounded.from - from) + (isUpToNow ? 0 : Math.abs(rounded.to - to))
  if (corrected >= to - from) return between(from, to, grain)
  return [
    ...between(from, rounded.from, grain),
    ...cover(rounded, isUpToNow, next, longer),
    ...between(rounded.to, to, grain),
  ]
}

function nearestEdge(grain: Grain, instant: number): number {
  const { from, to } = stretchAt(grain, instant)
  return instant - from <= to - instant ? from : to
}

function between(start: number, end: number, grain: Grain | null): UsagePiece[] {
  if (start === end) return []
  return [{ from: Math.min(start, end), to: Math.max(start, end), grain, sign: start < end ? 1 : -1 }]
}
