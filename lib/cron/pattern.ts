import { LRUCache } from 'lru-cache'
import { DAY, HOUR, later, MINUTE } from '@/lib/base/time'
import { DAYS, type Field, type FieldRule, HOURS, MINUTES, MONTHS, readField, WEEKDAYS } from './field'
import { type DayTest, isRelativeDay, isWeekday } from './month-days'

/** What an expression asks of a wall clock. A wall time is what that clock shows, in milliseconds, read as if UTC. */
export interface Pattern {
  /** As stored. */
  text: string
  minute: Field
  hour: Field
  day: Field
  month: Field
  weekday: Field
  /** Whether it names times of day, each due once whatever the clocks do, rather than a rhythm in real time. */
  fixedTime: boolean
  /** Whether both day fields are restricted, in which case either one fires. */
  eitherDay: boolean
  /** Replaces the day fields, for a schedule whose days depend on its calendars. */
  days?: DayTest
}

const patterns = new LRUCache<string, Pattern>({ max: 20_000, memoMethod: readPattern })
/** Expressions differ far more than their fields do, so patterns share them. */
const fields = new LRUCache<string, Field>({ max: 5000 })

/** The pattern of five fields in upper case, one space apart. */
export function patternOf(cron: string): Pattern {
  return patterns.memo(cron)
}

function fieldOf(text: string, rule: FieldRule): Field {
  const key = `${rule.name} ${text}`
  const field = fields.get(key) ?? readField(text, rule)
  fields.set(key, field)
  return field
}

function readPattern(cron: string): Pattern {
  const texts = cron.split(' ')
  const minute = fieldOf(texts[0] ?? '', MINUTES)
  const hour = fieldOf(texts[1] ?? '', HOURS)
  const day = fieldOf(texts[2] ?? '', DAYS)
  const month = fieldOf(texts[3] ?? '', MONTHS)
  const weekday = fieldOf(texts[4] ?? '', WEEKDAYS)
  return {
    text: [minute, hour, day, month, weekday].map((field) => field.text).join(' '),
    minute,
    hour,
    day,
    month,
    weekday,
    fixedTime: !minute.text.startsWith('*') && !hour.text.startsWith('*'),
    eitherDay: day.text !== '*' && weekday.text !== '*',
  }
}

/** Whether the pattern fires on the day that begins at this wall time. */
export function firesOn(pattern: Pattern, wall: number, isWorking: DayTest = isWeekday): boolean {
  const { day, month, weekday, eitherDay, days } = pattern
  if (days) return days(wall)
  const date = new Date(wall)
  if (!month.values.includes(date.getUTCMonth() + 1)) return false
  const byDate =
    day.values.includes(date.getUTCDate()) || day.relativeDays.some((item) => isRelativeDay(item, wall, isWorking))
  const byWeekday =
    weekday.values.includes(date.getUTCDay()) || weekday.relativeDays.some((item) => isRelativeWeekday(item, date))
  return eitherDay ? byDate || byWeekday : byDate && byWeekday
}

/** Whether the date is the one that an item such as `1#2` or `5L` names. */
function isRelativeWeekday(item: string, date: Date): boolean {
  const isLast = later(date, 7 * DAY).getUTCMonth() !== date.getUTCMonth()
  return (
    item === `${date.getUTCDay()}#${Math.ceil(date.getUTCDate() / 7)}` || (isLast && item === `${date.getUTCDay()}L`)
  )
}

/** The wall times in [from, through] that the pattern matches, in order. Each day is tested once. */
export function* wallTimes(pattern: Pattern, from: number, through: number): Generator<number, undefined> {
  for (let midnight = Math.floor(from / DAY) * DAY; midnight <= through; midnight += DAY) {
    if (!firesOn(pattern, midnight)) continue
    for (const hour of pattern.hour.values) {
      const hourStart = midnight + hour * HOUR
      if (hourStart + HOUR <= from) continue
      for (const minute of pattern.minute.values) {
        const wall = hourStart + minute * MINUTE
        if (wall > through) return
        if (wall >= from) yield wall
      }
    }
  }
}

/** How many wall times in [from, through] the pattern matches. */
export function countWallTimes(pattern: Pattern, from: number, through: number): number {
  const minutes = pattern.minute.values
  let count = 0
  for (let midnight = Math.floor(from / DAY) * DAY; midnight <= through; midnight += DAY) {
    if (!firesOn(pattern, midnight)) continue
    for (const hour of pattern.hour.values) {
      const start = midnight + hour * HOUR
      const isWithin = (minute: number): boolean =>
        from <= start + minute * MINUTE && start + minute * MINUTE <= through
      if (isWithin(0) && isWithin(59)) count += minutes.length
      else if (from < start + HOUR && start <= through) count += minutes.filter(isWithin).length
    }
  }
  return count
}
