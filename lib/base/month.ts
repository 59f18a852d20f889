import { DAY } from './time'

/** A calendar month of UTC, from its first instant up to but not including the next month's. */
export interface Month {
  from: Date
  to: Date
}

/** Less than this says little of a pace: one daily run just after midnight would seem to come every few minutes. */
const SHORTEST_PACE_MS = DAY

/** The month that holds the instant, or one that many months after it. */
export function utcMonthOf(instant: Date, monthsLater = 0): Month {
  const startOf = (offset: number): Date =>
    new Date(Date.UTC(instant.getUTCFullYear(), instant.getUTCMonth() + monthsLater + offset))
  return { from: startOf(0), to: startOf(1) }
}

/** What the month will have cost by its end, if spending goes on at the pace that it has had since the month began. */
export function forecastMonth(spent: number, now: Date): number {
  const { from, to } = utcMonthOf(now)
  const elapsedMs = Math.max(now.getTime() - from.getTime(), SHORTEST_PACE_MS)
  return (spent * (to.getTime() - from.getTime())) / elapsedMs
}
