import type { Phrase } from '@/lib/base/phrase'
import { DAY } from '@/lib/base/time'
import { nextClockChange } from './clock-changes'
import { type Field, type FieldRule, HOURS, MINUTES, MONTHS, shortName, sizeOf, WEEKDAYS } from './field'
import { type Pattern, patternOf, wallTimes } from './pattern'
import type { CronTiming } from './read'
import { type Suggestion, suggestInterval } from './suggest'
import type { ClockChange } from './zone'

export interface TimingWarning {
  code: 'clock_moves' | 'clock_skips' | 'clock_doubles' | 'uneven_step' | 'either_day' | 'short_months' | 'every_minute'
  phrase: Phrase
  suggestion?: Suggestion
}

const CLOCK_HORIZON = 366 * DAY
/** A month with a few holidays still has this many. */
const USUAL_WORKING_DAYS = 15
const SHORTEST_MONTH_LENGTHS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]

/** What a valid timing will do that its sentence does not say. */
export function cronWarnings({ cron, timezone }: CronTiming, now: Date): TimingWarning[] {
  const pattern = patternOf(cron)
  const suggestion = suggestInterval(cron)
  return [
    eitherDay(pattern),
    shortMonths(pattern),
    everyMinute(pattern),
    ...[unevenMinutes(pattern), unevenStep(pattern.hour, HOURS), unevenDays(pattern.day)].map((warning) =>
      warning && suggestion ? { ...warning, suggestion } : warning,
    ),
    unevenStep(pattern.month, MONTHS),
    unevenStep(pattern.weekday, WEEKDAYS),
    nextClockEffect(pattern, timezone, now.getTime()),
  ].filter((warning) => warning !== null)
}

/** The time fields whose step starts again before it has come round. */
export function unevenFields(pattern: Pattern): Field[] {
  return [unevenMinutes(pattern) && pattern.minute, unevenStep(pattern.hour, HOURS) && pattern.hour].filter(
    (field) => field !== null,
  )
}

/** Within a single hour, a step never comes round to start again. */
function unevenMinutes({ minute, hour }: Pattern): TimingWarning | null {
  return hour.values.length > 1 ? unevenStep(minute, MINUTES) : null
}

/** A star for the minute beside single hours was probably meant as once in each. Beside a span of hours it was not. */
function everyMinute({ text, minute, hour }: Pattern): TimingWarning | null {
  if (minute.text !== '*' || hour.text.split(',').some((item) => /^(\*|\d+-\d+)$/.test(item))) return null
  const phrase: Phrase = { key: 'cron.warning.everyMinute', values: { count: hour.values.length * sizeOf(MINUTES) } }
  return { code: 'every_minute', phrase, suggestion: { cron: text.replace('*', '0') } }
}

function eitherDay({ day, weekday, eitherDay }: Pattern): TimingWarning | null {
  if (!eitherDay) return null
  const [first] = day.values
  const named = weekday.values[0] ?? 1
  const fix = first ? `${shortName(named, WEEKDAYS)}#${Math.ceil(first / 7)}` : `${named}L`
  return { code: 'either_day', phrase: { key: 'cron.warning.eitherDay', values: { fix } } }
}

function shortMonths({ day, month }: Pattern): TimingWarning | null {
  const nth = day.relativeDays.find((item) => item.endsWith('WD') && Number.parseInt(item, 10) > USUAL_WORKING_DAYS)
  if (nth) {
    return {
      code: 'short_months',
      phrase: { key: 'cron.warning.fewWorkingDays', values: { count: Number.parseInt(nth, 10) } },
    }
  }
  if (day.relativeDays.some((item) => item.startsWith('L'))) return null
  const shortest = Math.min(...month.values.map((value) => SHORTEST_MONTH_LENGTHS[value - 1] ?? 0))
  // A range such as 25-31 is understood to stop with the month, so only its first day counts.
  const lacking = day.text
    .split(',')
    .map((item) => Number.parseInt(item, 10))
    .find((value) => value > shortest)
  if (!lacking) return null
  return { code: 'short_months', phrase: { key: 'cron.warning.shortMonths', values: { day: lacking } } }
}

function unevenStep({ text, values }: Field, rule: FieldRule): TimingWarning | null {
  const step = Number(/^[^,]+\/(\d+)$/.exec(text)?.[1])
  const gap = sizeOf(rule) - (Math.max(...values) - Math.min(...values))
  const wraps = values.some((value, index) => index > 0 && value - (values[index - 1] ?? 0) !== step)
  if (wraps || !(gap < step)) return null
  const field = rule.name.replaceAll('-', '_')
  return { code: 'uneven_step', phrase: { key: 'cron.warning.unevenStep', values: { field, step, gap } } }
}

function unevenDays({ text }: Field): TimingWarning | null {
  const step = /^(?:\*|\d+-31)\/(\d+)$/.exec(text)?.[1]
  return step ? { code: 'uneven_step', phrase: { key: 'cron.warning.unevenDays', values: { step } } } : null
}

function nextClockEffect(pattern: Pattern, timezone: string, now: number): TimingWarning | null {
  // A rhythm that goes on round the clock keeps its pace through a change.
  if (!pattern.fixedTime && pattern.hour.values.length === sizeOf(HOURS)) return null
  let change = nextClockChange(now, now + CLOCK_HORIZON, timezone)
  for (; change; change = nextClockChange(change.at, now + CLOCK_HORIZON, timezone)) {
    const effect = clockEffect(pattern, change)
    if (effect) return effect
  }
  return null
}

function clockEffect(pattern: Pattern, { at, from, to }: ClockChange): TimingWarning | null {
  const [wall = null] = wallTimes(pattern, at + Math.min(from, to), at + Math.max(from, to) - 1)
  if (wall === null) return null

  const values = { date: wall, time: timeOfDay(wall) }
  if (to < from) {
    return pattern.fixedTime ? null : { code: 'clock_doubles', phrase: { key: 'cron.warning.clockDoubles', values } }
  }
  if (!pattern.fixedTime) return { code: 'clock_skips', phrase: { key: 'cron.warning.clockSkips', values } }
  const moved = timeOfDay(at + to)
  return { code: 'clock_moves', phrase: { key: 'cron.warning.clockMoves', values: { ...values, moved } } }
}

function timeOfDay(wall: number): string {
  return new Date(wall).toISOString().slice(11, 16)
}
