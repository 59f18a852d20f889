import { sumBy } from 'es-toolkit'
import { invalid } from '@/lib/base/errors'
import { DAY } from '@/lib/base/time'
import { readIcs } from './read-ics'
import { readTypedDates } from './read-typed'
import { MAX_CALENDAR_DAYS, MAX_DAY_NAME_LENGTH } from './schemas'
import { toDay } from './written-date'

const MAX_CALENDAR_TEXT_LENGTH = 1_000_000
/** The planner reads a calendar whole, and one range can repeat a name thousands of times. */
const MAX_NAMES_LENGTH = 200_000

/** Consecutive days, both ends included. A day is the UTC midnight of its date, in milliseconds. */
export interface Span {
  first: number
  last: number
  name: string
  /** The file marks it as a day that people note, but work on. */
  observance?: boolean
}

export interface ReadDay {
  date: string
  name: string
  observance: boolean
}

/** Sorted `YYYY-MM-DD` days, and the names of those that have one. */
export interface ListedDays {
  days: string[]
  dayNames: Record<string, string>
}

/** Every day that typed dates, a table or an .ics file holds, in order. `timezone` is for a file's times in UTC. */
export function readAllDays(given: string | string[], now: Date, timezone?: string): ReadDay[] {
  const text = [given].flat().join('\n')
  if (text.length > MAX_CALENDAR_TEXT_LENGTH) {
    throw invalid('days', 'calendars.read.tooLong', { max: MAX_CALENDAR_TEXT_LENGTH })
  }
  const spans = /^\s*BEGIN:VCALENDAR/i.test(text) ? readIcs(text.trim(), now, timezone) : readTypedDates(text)
  // An export that failed must not empty a calendar.
  if (spans.length === 0) throw invalid('days', 'calendars.read.empty')

  // Where spans share a day, a day off wins over an observance, and a name over none. Then the one that begins last
  // wins, so that Christmas keeps its name within a winter break.
  const ranked = spans.toSorted((a, b) => rankOf(a) - rankOf(b) || b.first - a.first || a.last - b.last)
  const days = new Map<number, ReadDay>()
  const takenThrough = new Map<number, number>()
  for (const { first, last, name, observance = false } of ranked) {
    const tidied = tidyName(name)
    // Days that are taken are jumped over, so that many long ranges cost no more than one.
    for (let day = first; day <= last; day = (takenThrough.get(day) ?? day) + DAY) {
      if (!days.has(day)) days.set(day, { date: toDay(day), name: tidied, observance })
      if (days.size > MAX_CALENDAR_DAYS) throw invalid('days', 'calendars.read.tooMany', { max: MAX_CALENDAR_DAYS })
    }
    takenThrough.set(first, Math.max(last, takenThrough.get(first) ?? last))
  }
  return [...days].sort(([a], [b]) => a - b).map(([, day]) => day)
}

/** The days off in a text, which leaves out its observances. */
export function readDays(given: string | string[], now: Date, timezone?: string): ListedDays {
  const read = readAllDays(given, now, timezone).filter(({ observance }) => !observance)
  if (read.length === 0) throw invalid('days', 'calendars.read.onlyObservances')
  return listDays(
    read.map(({ date }) => date),
    Object.fromEntries(read.map(({ date, name }) => [date, name])),
  )
}

/** Puts days in order, and keeps only the names that belong to one of them. */
export function listDays(days: string[], names: Record<string, string>): ListedDays {
  const named = days.map((day) => [day, tidyName(names[day] ?? '')] as const).filter(([, name]) => name)
  if (sumBy(named, ([, name]) => name.length) > MAX_NAMES_LENGTH) {
    throw invalid('days', 'calendars.read.namesTooLong', { max: MAX_NAMES_LENGTH })
  }
  return { days: days.toSorted(), dayNames: Object.fromEntries(named) }
}

function rankOf({ name, observance }: Span): number {
  return (observance ? 2 : 0) + (name ? 0 : 1)
}

function tidyName(name: string): string {
  const line = name.replace(/[\s\p{Cc}\p{Cs}]+/gu, ' ').trim()
  return [...line.normalize('NFC')].slice(0, MAX_DAY_NAME_LENGTH).join('').trim()
}
