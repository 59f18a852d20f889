import { range, windowed } from 'es-toolkit'
import { DAY } from '@/lib/base/time'
import type { DayTest } from '@/lib/cron/month-days'

/** Four years, so that a leap day is among them. */
const SAMPLE_DAYS = 1461
export const LONGEST_GAP_MS = SAMPLE_DAYS * DAY

/** How often a timing is due over the coming years. Clock changes are left aside. */
export interface Pace {
  /** Slots a day. */
  average: number
  /** Slots on a day that has any. */
  most: number
  /** Four years at most. */
  shortestGapMs: number
}

/**
 * The instants of one kind of timing, in milliseconds, whatever its start and end dates. A new kind implements this,
 * and everything that asks `slotsOf` then knows it.
 */
export interface Series {
  /** Those in (after, through], in order. */
  walk(after: number, through: number): Iterable<number>
  pace(now: number): Pace
  /** These two are for a kind that has a quicker way than to walk. */
  next?(after: number): number | undefined
  count?(after: number, through: number): number
  /** Set by a kind that has one instant in all. */
  only?: number
}

export function midnightOf(wall: number): number {
  return Math.floor(wall / DAY) * DAY
}

/** The pace of some times of day, in order, on the days that pass a test. */
export function paceOfDays(times: number[], isDue: DayTest, from: number): Pace {
  const first = midnightOf(from)
  const days = range(first, first + LONGEST_GAP_MS, DAY).filter((day) => isDue(day))
  const firstToLast = (times.at(-1) ?? 0) - (times[0] ?? 0)
  return {
    average: (times.length * days.length) / SAMPLE_DAYS,
    most: times.length,
    shortestGapMs: Math.min(shortestGap(times), shortestGap(days, firstToLast)),
  }
}

/** `lasting` is how long each item goes on for. */
export function shortestGap(ascending: number[], lasting = 0): number {
  return windowed(ascending, 2).reduce(
    (least, [earlier = 0, later = 0]) => Math.min(least, later - earlier - lasting),
    LONGEST_GAP_MS,
  )
}
