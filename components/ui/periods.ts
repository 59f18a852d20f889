import { utcMonthOf } from '@/lib/base/month'
import { DAY, later, MINUTE } from '@/lib/base/time'
import { instantOf, localDay } from '@/lib/cron/zone'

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

export function periodNamed(name?: string | null): Period | undefined {
  return PERIODS.find((period) => period === name)
}

/** The first and last minute of a day. */
export const DAY_EDGES = { from: '00:00', to: '23:59' }

/** The period's first and last minute on the zone's clock. */
export function timesOf(period: Period, now: Date, zone: string): Dates {
  const { from, to } = datesOf(period, now, zone)
  return from ? { from: `${from}T${DAY_EDGES.from}`, to: `${to}T${DAY_EDGES.to}` } : {}
}

/** Wall-clock times as instants, up to the end of the last minute. */
export function instantsOf({ from, to }: Dates, zone: string): Dates {
  return {
    ...(from && { from: instantOf(from, zone).toJSON() }),
    ...(to && { to: later(instantOf(to, zone), MINUTE - 1).toJSON() }),
  }
}

/** An address's filters, with its named period turned into today's instants. Typed times win over it. */
export function resolvePeriod<Filters extends Dates & { period?: string }>(
  { period, ...filters }: Filters,
  now: Date,
  zone: string,
): Omit<Filters, 'period'> {
  const named = filters.from || filters.to ? undefined : periodNamed(period)
  return named ? { ...filters, ...instantsOf(timesOf(named, now, zone), zone) } : filters
}
