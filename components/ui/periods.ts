import { utcMonthOf } from '@/lib/base/month'
import { DAY, later } from '@/lib/base/time'
import { localDay } from '@/lib/cron/zone'

/** Wall-clock dates or times, both included. One that is left out sets no bound. */
export interface Dates {
  from?: string
  to?: string
}

function dates(from: Date, to: Date): Dates {
  return { from: from.toISOString().slice(0, 10), to: to.toISOString().slice(0, 10) }
}

function days(today: Date, first: number, last: number): Dates {
  return dates(later(today, first * DAY), later(today, last * DAY))
}

function months(today: Date, first: number, last: number): Dates {
  return dates(utcMonthOf(today, first).from, later(utcMonthOf(today, last).to, -1))
}

/** Each is given today's date as midnight of UTC, where every day is 24 hours long. */
const PRESETS = {
  allTime: () => ({}),
  today: (today) => days(today, 0, 0),
  yesterday: (today) => days(today, -1, -1),
  last7Days: (today) => days(today, -6, 0),
  last30Days: (today) => days(today, -29, 0),
  thisMonth: (today) => months(today, 0, 0),
  lastMonth: (today) => months(today, -1, -1),
  thisYear: (today) => months(today, -today.getUTCMonth(), 11 - today.getUTCMonth()),
} satisfies Record<string, (today: Date) => Dates>

export type Period = keyof typeof PRESETS

export const PERIODS = Object.keys(PRESETS) as Period[]

/** The period's first and last day on the zone's calendar. */
export function datesOf(period: Period, now: Date, zone: string): Dates {
  return PRESETS[period](new Date(localDay(now, zone)))
}
