import { MAX_WORKING_DAYS } from './month-days'

interface TimeOfDay {
  hour: number
  minute: number
}

/** The rhythms that can be chosen without knowing cron. Weekdays run from 0, Sunday, to 6. */
export type Preset =
  | { kind: 'minutes'; every: number }
  | { kind: 'hourly'; minute: number }
  | { kind: 'hours'; every: number; minute: number }
  | ({ kind: 'daily' } & TimeOfDay)
  | ({ kind: 'weekly'; weekdays: number[] } & TimeOfDay)
  | ({ kind: 'monthlyDay'; day: number | 'last' } & TimeOfDay)
  | ({ kind: 'workingDay'; nth: number | 'last' } & TimeOfDay)
  | ({ kind: 'monthlyWeekday'; week: number | 'last'; weekday: number } & TimeOfDay)

const WEEKDAY_NAMES = ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT']
const MONDAY_FIRST = [1, 2, 3, 4, 5, 6, 0]

export function toCron(preset: Preset): string {
  if (preset.kind === 'minutes') return `${preset.every === 1 ? '*' : `*/${preset.every}`} * * * *`
  if (preset.kind === 'hourly') return `${preset.minute} * * * *`
  if (preset.kind === 'hours') return `${preset.minute} */${preset.every} * * *`
  const time = `${preset.minute} ${preset.hour}`
  switch (preset.kind) {
    case 'daily':
      return `${time} * * *`
    case 'weekly':
      return `${time} * * ${weekdayList(preset.weekdays)}`
    case 'monthlyDay':
      return `${time} ${preset.day === 'last' ? 'L' : preset.day} * *`
    case 'workingDay':
      return `${time} ${preset.nth === 'last' ? 'L' : preset.nth}WD * *`
    case 'monthlyWeekday':
      return `${time} * * ${preset.week === 'last' ? `${preset.weekday}L` : `${WEEKDAY_NAMES[preset.weekday]}#${preset.week}`}`
  }
}

function weekdayList(weekdays: number[]): string {
  const places = MONDAY_FIRST.flatMap((weekday, place) => (weekdays.includes(weekday) ? [place] : []))
  const names = places.map((place) => WEEKDAY_NAMES[(place + 1) % 7])
  const isRange = places.length > 2 && Math.max(...places) - Math.min(...places) === places.length - 1
  return isRange ? `${names[0]}-${names.at(-1)}` : names.join(',')
}

/** The preset that says the same as the expression, or null when only cron can say it. */
export function fromCron(cron: string): Preset | null {
  const [minuteText = '', hourText = '', day = '', month, named = '', ...more] = cron.trim().toUpperCase().split(/\s+/)
  if (month !== '*' || more.length > 0) return null
  const weekday = WEEKDAY_NAMES.reduce((text, name, number) => text.replaceAll(name, `${number}`), named)
  const minute = within(minuteText, 0, 59)
  const hour = within(hourText, 0, 23)
  if (minute !== null && hour !== null) return atTimeOfDay({ hour, minute }, day, weekday)
  if (day !== '*' || weekday !== '*') return null

  const minutes = stepOf(minuteText, 60)
  const hours = stepOf(hourText, 24)
  if (minutes && hours === 1) return { kind: 'minutes', every: minutes }
  if (minute === null || !hours) return null
  return hours === 1 ? { kind: 'hourly', minute } : { kind: 'hours', every: hours, minute }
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
  if (!/^[0-7](-[0-7])?(,[0-7](-[0-7])?)*$/.test(weekdayText)) return null
  const ranges = weekdayText.split(',').map((item) => item.split('-').map(Number))
  const isListed = (day: number): boolean =>
    ranges.some(
      ([first = 0, last = first]) => (day - first + 7) % 7 <= (last < first ? last - first + 7 : last - first),
    )
  return { kind: 'weekly', weekdays: [0, 1, 2, 3, 4, 5, 6].filter(isListed), ...time }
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
