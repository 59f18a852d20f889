import { range, uniq } from 'es-toolkit'
import { MAX_WORKING_DAYS } from './month-days'

interface TimeOfDay {
  hour: number
  minute: number
  /** More runs on the same day, at the same minute. */
  otherHours?: number[]
}

/** Left out, each of these allows every hour or day. Both ends of `hours` are included. */
interface Within {
  hours?: { from: number; to: number }
  weekdays?: number[]
}

export type FrequentPreset = Within &
  (
    | { kind: 'minutes'; every: number }
    | { kind: 'hourly'; minute: number }
    | { kind: 'hours'; every: number; minute: number }
  )

/** Months run from 1 to 12. Left out, it is every month. */
export type MonthlyPreset = TimeOfDay & { months?: number[] } & (
    | { kind: 'monthlyDay'; day: number | 'last' }
    | { kind: 'workingDay'; nth: number | 'last' }
    | { kind: 'monthlyWeekday'; week: number | 'last'; weekday: number }
  )

/** The timings that can be chosen without knowing cron. Weekdays run from 0, Sunday, to 6. */
export type Preset =
  | FrequentPreset
  | ({ kind: 'daily' } & TimeOfDay)
  | ({ kind: 'weekly'; weekdays: number[] } & TimeOfDay)
  | MonthlyPreset

const WEEKDAY_NAMES = ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT']
const MONTH_NAMES = ['JAN', 'FEB', 'MAR', 'APR', 'MAY', 'JUN', 'JUL', 'AUG', 'SEP', 'OCT', 'NOV', 'DEC']
export const MONDAY_FIRST = [1, 2, 3, 4, 5, 6, 0]

export function isFrequent(preset: Preset): preset is FrequentPreset {
  return !('hour' in preset)
}

export function isMonthly(preset: Preset): preset is MonthlyPreset {
  return !isFrequent(preset) && preset.kind !== 'daily' && preset.kind !== 'weekly'
}

export function toCron(preset: Preset): string {
  if (isFrequent(preset)) return frequentCron(preset)
  const time = `${preset.minute} ${ascending([preset.hour, ...(preset.otherHours ?? [])])}`
  const months =
    isMonthly(preset) && preset.months ? ascending(preset.months).map((each) => MONTH_NAMES[each - 1]) : '*'
  switch (preset.kind) {
    case 'daily':
      return `${time} * * *`
    case 'weekly':
      return `${time} * * ${weekdayList(preset.weekdays)}`
    case 'monthlyDay':
      return `${time} ${preset.day === 'last' ? 'L' : preset.day} ${months} *`
    case 'workingDay':
      return `${time} ${preset.nth === 'last' ? 'L' : preset.nth}WD ${months} *`
    case 'monthlyWeekday':
      return `${time} * ${months} ${preset.week === 'last' ? `${preset.weekday}L` : `${WEEKDAY_NAMES[preset.weekday]}#${preset.week}`}`
  }
}

function frequentCron(preset: FrequentPreset): string {
  const hours = preset.hours ? `${preset.hours.from}-${preset.hours.to}` : '*'
  const days = `* * ${preset.weekdays ? weekdayList(preset.weekdays) : '*'}`
  if (preset.kind === 'minutes') return `${preset.every === 1 ? '*' : `*/${preset.every}`} ${hours} ${days}`
  return `${preset.minute} ${hours}${preset.kind === 'hours' ? `/${preset.every}` : ''} ${days}`
}

function ascending(numbers: number[]): number[] {
  return uniq(numbers).sort((first, second) => first - second)
}

function weekdayList(weekdays: number[]): string {
  const places = MONDAY_FIRST.flatMap((weekday, place) => (weekdays.includes(weekday) ? [place] : []))
  const names = places.map((place) => WEEKDAY_NAMES[(place + 1) % 7])
  const isRange = places.length > 2 && Math.max(...places) - Math.min(...places) === places.length - 1
  return isRange ? `${names[0]}-${names.at(-1)}` : names.join(',')
}

/** The preset that says the same as the expression, or null when only cron can say it. */
export function fromCron(cron: string): Preset | null {
  const [minuteText = '', hourText = '', day = '', month = '', named = '', ...more] = cron
    .trim()
    .toUpperCase()
    .split(/\s+/)
  if (more.length > 0) return null
  const weekday = withNumbers(named, WEEKDAY_NAMES, 0)
  const minute = within(minuteText, 0, 59)
  const [hour, ...otherHours] = listOf(hourText, 0, 23) ?? []
  if (minute === null || hour === undefined) {
    return day === '*' && month === '*' ? frequentPreset(minuteText, hourText, weekday) : null
  }
  const preset = atTimeOfDay({ hour, minute, ...(otherHours.length > 0 && { otherHours }) }, day, weekday)
  if (month === '*') return preset
  const months = monthsOf(withNumbers(month, MONTH_NAMES, 1))
  return preset && months && isMonthly(preset) ? { ...preset, months } : null
}

function frequentPreset(minuteText: string, hourText: string, weekdayText: string): Preset | null {
  const [, first, last = first, step = ''] = /^(?:\*|(\d+)(?:-(\d+)|$))(\/.*)?$/.exec(hourText) ?? [null, '']
  const [from, to] = [within(first ?? '0', 0, 23), within(last ?? '23', 0, 23)]
  const weekdays = weekdayText === '*' ? undefined : weekdaysOf(weekdayText)
  if (from === null || to === null || from > to || weekdays === null) return null
  const limits = { ...(first && { hours: { from, to } }), ...(weekdays && { weekdays }) }
  const minute = within(minuteText, 0, 59)
  const minutes = stepOf(minuteText, 60)
  const hours = stepOf(`*${step}`, 24)
  if (minutes && hours === 1) return { kind: 'minutes', every: minutes, ...limits }
  if (minute === null || !hours) return null
  return hours === 1 ? { kind: 'hourly', minute, ...limits } : { kind: 'hours', every: hours, minute, ...limits }
}

function atTimeOfDay(time: TimeOfDay, dayText: string, weekdayText: string): Preset | null {
  if (weekdayText === '*') {
    if (dayText === '*') return { kind: 'daily', ...time }
    const nth = dayText === 'LWD' ? 'last' : within(/^(\d+)WD$/.exec(dayText)?.[1] ?? '', 1, MAX_WORKING_DAYS)
    if (nth) return { kind: 'workingDay', nth, ...time }
    const day = dayText === 'L' ? 'last' : within(dayText, 1, 31)
    return day ? { kind: 'monthlyDay', day, ...time } : null
  }
  if (dayText !== '*') return null
  const [, weekday, week] = /^([0-7])(?:L|#([1-5]))$/.exec(weekdayText) ?? []
  if (weekday)
    return { kind: 'monthlyWeekday', week: week ? Number(week) : 'last', weekday: Number(weekday) % 7, ...time }
  const weekdays = weekdaysOf(weekdayText)
  return weekdays && { kind: 'weekly', weekdays, ...time }
}

function withNumbers(text: string, names: string[], first: number): string {
  return names.reduce((read, name, index) => read.replaceAll(name, `${first + index}`), text)
}

function weekdaysOf(text: string): number[] | null {
  if (!/^[0-7](-[0-7])?(,[0-7](-[0-7])?)*$/.test(text)) return null
  const ranges = text.split(',').map((item) => item.split('-').map(Number))
  const isListed = (day: number): boolean =>
    ranges.some(
      ([first = 0, last = first]) => (day - first + 7) % 7 <= (last < first ? last - first + 7 : last - first),
    )
  return range(7).filter(isListed)
}

function monthsOf(text: string): number[] | null {
  const step = stepOf(text, 12)
  return step ? range(1, 13, step) : listOf(text, 1, 12)
}

function listOf(text: string, min: number, max: number): number[] | null {
  const numbers = text.split(',').map((item) => within(item, min, max))
  return numbers.every((each) => each !== null) ? ascending(numbers) : null
}

function within(text: string, min: number, max: number): number | null {
  return /^\d+$/.test(text) && Number(text) >= min && Number(text) <= max ? Number(text) : null
}

/** A step that does not divide its field is uneven, so no preset says the same. */
function stepOf(text: string, size: number): number | null {
  if (text === '*') return 1
  const step = text.startsWith('*/') ? within(text.slice(2), 1, size) : null
  return step && size % step === 0 ? step : null
}
