import { attempt } from 'es-toolkit'
import ICAL from 'ical.js'
import { invalid, StudioError } from '@/lib/base/errors'
import { DAY, SECOND } from '@/lib/base/time'
import { readZone } from '@/lib/cron/read-zone'
import { offsetAt } from '@/lib/cron/zone'
import { unsupportedPart } from './ics-rules'
import { readInTime } from './in-time'
import type { Span } from './read-days'

const REPEAT_YEARS_AHEAD = 10
const REPEAT_YEARS_BACK = 1
/** Dates tried for all the repeating events of one file. A daily event tries 365 a year. */
const MAX_REPEAT_STEPS = 50_000
const QUOTED_LENGTH = 80

/** Google's feeds say so on the description's first line, and in every language follow it with how to hide them. */
const OBSERVANCE = /^(observance|journée d.observance|gedenktag)\s*(\n|$)|\n.*Google.* > /i

type Days = Pick<Span, 'first' | 'last'>

// Many holiday feeds write `DTSTART:20271225` without saying that it is a date.
ICAL.design.strict = false

interface Reading {
  /** Repeating events give their days from this one on, and up to `horizon`. */
  since: number
  horizon: ICAL.Time
  /** The zone in which the calendar shows the times that it stores in UTC, if that is known. */
  timezone: string | undefined
  stepsLeft: number
}

/** The days that the events of an .ics file touch, by the clock of each event's own zone. */
export function readIcs(text: string, now: Date, timezone?: string): Span[] {
  // ical.js loops without end on some rules, a time zone's among them.
  const [error, spans] = attempt(() => readInTime(() => readCalendars(text, now, timezone), 'tooComplex'))
  if (spans?.length) return spans
  if (error instanceof StudioError) throw error
  throw invalid('days', error ? 'calendars.read.badFile' : 'calendars.read.noEvents')
}

function readCalendars(text: string, now: Date, timezone?: string): Span[] {
  const parsed = ICAL.parse(
    text
      .split(/\r\n?|\n/)
      // A space before a fold belongs to the text.
      .map((line, index, lines) => (/^[ \t]+\S/.test(lines[index + 1] ?? '') ? line : line.trimEnd()))
      .join('\r\n')
      // Some feeds write an empty rule on every event.
      .replace(/^(RRULE|RDATE|EXDATE):\r\n(?![ \t])/gim, ''),
  )
  const reading: Reading = {
    since: Date.UTC(now.getUTCFullYear() - REPEAT_YEARS_BACK, 0, 1),
    horizon: ICAL.Time.fromDateTimeString(`${now.getUTCFullYear() + REPEAT_YEARS_AHEAD}-12-31T23:59:59`),
    timezone,
    stepsLeft: MAX_REPEAT_STEPS,
  }
  // The parser returns one calendar or, for files joined end to end, a list of them.
  return (parsed[0] === 'vcalendar' ? [parsed] : parsed).flatMap((data: unknown[]) => {
    const calendar = new ICAL.Component(data)
    const [, own] = attempt(() => readZone(String(calendar.getFirstPropertyValue('x-wr-timezone'))))
    reading.timezone = timezone ?? own ?? undefined
    const events = calendar.getAllSubcomponents('vevent')
    const overrides = events.filter((event) => event.hasProperty('recurrence-id'))
    return events.flatMap((event) => readEvent(event, overrides, reading))
  })
}

function readEvent(component: ICAL.Component, overrides: ICAL.Component[], reading: Reading): Span[] {
  if (String(component.getFirstPropertyValue('status')).toUpperCase() === 'CANCELLED') return []
  const name = String(component.getFirstPropertyValue('summary') ?? '')
  const quoted = (name || String(component.getFirstPropertyValue('uid') ?? '')).slice(0, QUOTED_LENGTH)
  const rule = unsupportedPart(component)?.slice(0, QUOTED_LENGTH)
  if (rule) throw invalid('days', 'calendars.read.unsupportedRule', { name: quoted, rule })
  const observance = OBSERVANCE.test(String(component.getFirstPropertyValue('description') ?? ''))
  const [error, spans] = attempt(() => spansOf(new ICAL.Event(component, { exceptions: [] }), overrides, reading))
  if (spans) return spans.map((days) => ({ ...days, name, observance }))
  if (error instanceof StudioError) throw error
  throw invalid('days', 'calendars.read.badEvent', { name: quoted })
}

function spansOf(event: ICAL.Event, overrides: ICAL.Component[], reading: Reading): Days[] {
  const { component, startDate, endDate } = event
  const wallOf = (time: ICAL.Time): number => wallTime(time.isDate ? time : time.convertToZone(startDate.zone), reading)
  const length = wallOf(endDate) - wallOf(startDate)
  if (!isAsWritten(component) || length < 0) throw new RangeError('The dates of the event are impossible')
  // An end is exclusive, so an event that stops at midnight leaves the day that begins then alone.
  const spanFrom = (start: number): Days => ({ first: dayOf(start), last: dayOf(start + Math.max(length - 1, 0)) })
  if (!event.isRecurring() || event.isRecurrenceException()) return [spanFrom(wallOf(startDate))]

  // An override is an event of its own, so here it only takes away the occurrence that it replaces.
  const own = overrides.filter((override) => override.getFirstPropertyValue('uid') === event.uid)
  if (own.some((override) => override.getFirstProperty('recurrence-id')?.getParameter('range'))) {
    throw new RangeError('An override of all later occurrences is not supported')
  }
  const removed = [
    ...valuesOf<ICAL.Time>(component, 'exdate'),
    ...own.flatMap((each) => valuesOf<ICAL.Time>(each, 'recurrence-id')),
  ]
  const removedDays = new Set(removed.map((time) => dayOf(wallOf(time))))
  const repeats = valuesOf<ICAL.Recur>(component, 'rrule').flatMap((rule) => [...occurrences(rule, startDate, reading)])
  const added = valuesOf<ICAL.Time | ICAL.Period>(component, 'rdate').map((date) =>
    date instanceof ICAL.Period
      ? { first: dayOf(wallOf(date.start)), last: dayOf(wallOf(date.getEnd()) - 1) }
      : spanFrom(wallOf(date)),
  )
  return [spanFrom(wallOf(startDate)), ...repeats.map(spanFrom), ...added].filter(
    ({ first, last }) => last >= reading.since && !removedDays.has(first),
  )
}

/** The wall times at which a rule repeats, up to the horizon. */
function* occurrences(rule: ICAL.Recur, dtstart: ICAL.Time, reading: Reading): Generator<number> {
  const { horizon } = reading
  if (!rule.until || rule.until.year > horizon.year) rule.until = horizon
  // The library looks at `until` only once it has found a date, and a rule such as 30 February never gives one.
  class BoundedIterator extends ICAL.RecurIterator {
    override check_contracting_rules(): boolean {
      if (reading.stepsLeft-- <= 0) throw invalid('days', 'calendars.read.tooComplex')
      return this.last.year > horizon.year || super.check_contracting_rules()
    }
  }
  const followsStart = Object.keys(rule.parts).every((part) => part === 'BYMONTH')
  const monthDays = rule.parts.BYMONTHDAY ?? (followsStart ? [dtstart.day] : undefined)
  const iterator = new BoundedIterator({ rule, dtstart })
  for (let time = iterator.next(); time; time = iterator.next()) {
    // The library moves a yearly 29 February or 31 November to the next month, where the standard leaves it out.
    const isCarriedOver = rule.freq === 'YEARLY' && monthDays !== undefined && !monthDays.includes(time.day)
    if (!isCarriedOver) yield wallTime(time, reading)
  }
}

/** The library would carry 30 February over into March. */
function isAsWritten(event: ICAL.Component): boolean {
  return [...event.getAllProperties('dtstart'), ...event.getAllProperties('dtend')].every(
    (property) => String(property.toJSON()[3]).slice(0, 10) === String(property.getFirstValue()).slice(0, 10),
  )
}

function valuesOf<Value>(component: ICAL.Component, name: string): Value[] {
  return component.getAllProperties(name).flatMap((property) => property.getValues())
}

function wallTime(time: ICAL.Time, { timezone }: Reading): number {
  const written = Date.UTC(time.year, time.month - 1, time.day, time.hour, time.minute, time.second)
  if (time.isDate || time.zone !== ICAL.Timezone.utcTimezone) return written
  if (timezone) return written + offsetAt(written, timezone)
  // Only the first or the last second of a day in UTC shows that the days of UTC are meant.
  if (written === dayOf(written) || written + SECOND === dayOf(written + SECOND)) return written
  throw invalid('timezone', 'calendars.read.needsZone')
}

function dayOf(wall: number): number {
  return Math.floor(wall / DAY) * DAY
}
