import { utcMonthOf } from '@/lib/base/month'
import { DAY, HOUR } from '@/lib/base/time'
import type { Span } from './totals-sql'

/** A month has four weeks, which begin on its 1st, 8th, 15th and 22nd, so that no week crosses into the next month. */
export const LAST_WEEK = 3

/** For each length of time that usage is tallied by, shortest first, the stretch that holds an instant. All are of UTC. */
const GRAINS = {
  day(instant: number): Span {
    const from = Math.floor(instant / DAY) * DAY
    return { from, to: from + DAY }
  },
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
export function usagePiecesOf(span: Span, now: number): UsagePiece[] {
  return span.from < span.to ? cover(span, span.to > now - HOUR, null, ['day', 'week', 'month']) : []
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
