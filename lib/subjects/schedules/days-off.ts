import { LRUCache } from 'lru-cache'
import { DAY, later, latest } from '@/lib/base/time'
import { instantOf, localDay } from '@/lib/cron/zone'
import type { Tx } from '@/lib/db/client'

/** Each calendar's days in order, as YYYY-MM-DD, by its id. A day maps to its name, which is empty if it has none. */
export type DaysOff = Map<string, ReadonlyMap<string, string>>

type Names = Record<string, string>

interface Observer {
  calendarIds?: string[]
  timezone: string
}

/** Schedules that share a timing all ask about the same instants, and each look-up costs a call to Intl. */
const localDays = new LRUCache<string, string>({ max: 20_000 })
const midnights = new LRUCache<string, Date>({ max: 20_000 })

export async function loadDaysOff(tx: Tx, schedules: Pick<Observer, 'calendarIds'>[]): Promise<DaysOff> {
  const ids = [...new Set(schedules.flatMap((schedule) => schedule.calendarIds ?? []))]
  if (ids.length === 0) return new Map()
  const calendars = await tx.calendar.findMany({
    where: { id: { in: ids } },
    select: { id: true, days: true, dayNames: true, holidayDays: true },
  })
  return new Map(
    calendars.map(({ id, days, dayNames, holidayDays }) => {
      const names = { ...(holidayDays as Names), ...(dayNames as Names) }
      return [id, new Map([...days, ...Object.keys(holidayDays as Names)].sort().map((day) => [day, names[day] ?? '']))]
    }),
  )
}

/** Whether any of these calendars holds a day, given as YYYY-MM-DD. */
export function holdsDay(daysOff: DaysOff, calendarIds: string[], day: string): boolean {
  return calendarIds.some((id) => daysOff.get(id)?.has(day))
}

/** Whether an instant falls on a day off, in the schedule's own zone. */
export function isDayOff(daysOff: DaysOff, { calendarIds = [], timezone }: Observer, slot: Date): boolean {
  return calendarIds.length > 0 && holdsDay(daysOff, calendarIds, dayOf(slot, timezone))
}

/**
 * The name of the day off that an instant falls on, in every language: show it with `inLocale`. Null on a working day,
 * and on a day off that has no name.
 */
export function nameOfDayOff(daysOff: DaysOff, { calendarIds = [], timezone }: Observer, slot: Date): string | null {
  return calendarIds.map((id) => daysOff.get(id)?.get(dayOf(slot, timezone))).find(Boolean) ?? null
}

/** On a day off, returns when the days off end. Otherwise returns when the next one begins, or null if none will. */
export function nextDayOffChange(
  daysOff: DaysOff,
  { calendarIds = [], timezone }: Observer,
  instant: Date,
): Date | null {
  const calendars = calendarIds.flatMap((id) => daysOff.get(id) ?? [])
  if (calendars.length === 0) return null
  const today = dayOf(instant, timezone)
  let working = today
  while (calendars.some((calendar) => calendar.has(working))) working = dayAfter(working)
  const day = working === today ? calendars.flatMap((calendar) => firstAfter(calendar, today) ?? []).sort()[0] : working
  return day ? startAfter(instant, day, timezone) : null
}

/** The last instant of the day that this one is in. */
export function endOfDay(instant: Date, timezone: string): Date {
  return later(startAfter(instant, dayAfter(dayOf(instant, timezone)), timezone), -1)
}

/** A calendar's days are stored in order. */
function firstAfter(calendar: ReadonlyMap<string, string>, today: string): string | null {
  for (const day of calendar.keys()) if (day > today) return day
  return null
}

function dayAfter(day: string): string {
  return later(new Date(day), DAY).toISOString().slice(0, 10)
}

function dayOf(instant: Date, timezone: string): string {
  const key = `${instant.getTime()} ${timezone}`
  const day = localDays.get(key) ?? localDay(instant, timezone)
  localDays.set(key, day)
  return day
}

/** Where the clocks go back across midnight a day begins twice, so its first beginning may be behind the instant. */
function startAfter(instant: Date, day: string, timezone: string): Date {
  const key = `${day} ${timezone}`
  const midnight = midnights.get(key) ?? instantOf(`${day}T00:00`, timezone)
  midnights.set(key, midnight)
  return latest(midnight, later(instant, 1))
}
