import { utcMonthOf } from '@/lib/base/month'
import { DAY, later } from '@/lib/base/time'

/** Dates of UTC, both included. One that is left out sets no bound. */
export interface Dates {
  from?: string
  to?: string
}

function dates(from: Date, to: Date): Dates {
  return { from: from.toISOString().slice(0, 10), to: to.toISOString().slice(0, 10) }
}

function months(now: Date, first: number, last: number): Dates {
  return dates(utcMonthOf(now, first).from, later(utcMonthOf(now, last).to, -1))
}

export const PERIODS = {
  thisMonth: (now) => months(now, 0, 0),
  lastMonth: (now) => months(now, -1, -1),
  last7Days: (now) => dates(later(now, -6 * DAY), now),
  last30Days: (now) => dates(later(now, -29 * DAY), now),
  thisYear: (now) => months(now, -now.getUTCMonth(), 11 - now.getUTCMonth()),
  allTime: () => ({}),
} satisfies Record<string, (now: Date) => Dates>

export type Period = keyof typeof PERIODS

/** What the address asks for. Typed dates win over a named period, and have none. */
export function readPeriod(
  { period = '', from, to }: Dates & { period?: string },
  now: Date,
): Dates & { period?: Period } {
  if (from || to) return { from, to }
  const named = Object.hasOwn(PERIODS, period) ? (period as Period) : 'thisMonth'
  return { period: named, ...PERIODS[named](now) }
}
