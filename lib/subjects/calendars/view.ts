import { pickBy } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import type { Locale } from '@/lib/base/locale'
import { inWords } from '@/lib/base/refusal'
import { inLocale } from '@/lib/base/translated'
import type { Calendar } from '@/lib/db/client'
import type { HolidayDays } from './holidays'
import { runOutLimit, whyNotDelete, whyNotEdit } from './rules'
import type { CalendarView, NamedDay } from './schemas'

/** What people set of a calendar. */
export type CalendarFields = Pick<CalendarView, 'name' | 'days' | 'dayNames' | 'holidays'>

export function fieldsOf({
  name,
  days,
  dayNames,
  holidayCountry: country,
  holidayRegion: region,
}: Pick<Calendar, 'name' | 'days' | 'dayNames' | 'holidayCountry' | 'holidayRegion'>): CalendarFields {
  const holidays = country ? { country, ...(region && { region }) } : null
  return { name, days, dayNames: dayNames as CalendarFields['dayNames'], holidays }
}

export function viewCalendar(actor: Actor, calendar: Calendar, now: Date, scheduleCount = 0): CalendarView {
  const { id, days, holidayCountry, updatedAt } = calendar
  const year = now.getUTCFullYear()
  const shown = pickBy(calendar.holidayDays as HolidayDays, (_, day) => day >= `${year}` && day < `${year + 2}`)
  return {
    id,
    ...fieldsOf(calendar),
    holidayDays: viewHolidays(shown as HolidayDays, actor.locale),
    runsOut: !holidayCountry && (days.at(-1) ?? '') <= runOutLimit(now),
    scheduleCount,
    updatedAt: updatedAt.toISOString(),
    blocked: {
      edit: inWords(whyNotEdit(actor, calendar), actor.locale),
      delete: inWords(whyNotDelete(actor, calendar, scheduleCount), actor.locale),
    },
  }
}

export function viewHolidays(days: HolidayDays, locale: Locale): NamedDay[] {
  return Object.keys(days)
    .sort()
    .map((date) => ({ date, name: inLocale(days[date] ?? '', locale) }))
}
