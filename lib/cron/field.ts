import { range, uniq } from 'es-toolkit'
import { MAX_WORKING_DAYS } from './month-days'
import { badCron, type CronField } from './refusal'

export interface FieldRule {
  name: CronField
  min: number
  max: number
  /** For each value from `min` on, its English and French names. */
  names?: string[][]
}

/** One field of an expression, or one item of its list. */
export interface Field {
  /** As stored. */
  text: string
  /** Ascending in a whole field. Sunday is 0. */
  values: number[]
  /** The days that depend on the month: `L`, `LW`, `15W`, `LWD`, `3WD`, `5L` and `1#2`, always with numbers. */
  relativeDays: string[]
}

function named(english: string, french: string): string[][] {
  return english.split(' ').map((name, index) => [name, french.split(' ')[index] ?? name])
}

export const MINUTES: FieldRule = { name: 'minute', min: 0, max: 59 }
export const HOURS: FieldRule = { name: 'hour', min: 0, max: 23 }
export const DAYS: FieldRule = { name: 'day-of-month', min: 1, max: 31 }
export const MONTHS: FieldRule = {
  name: 'month',
  min: 1,
  max: 12,
  names: named(
    'JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER',
    'JANVIER FEVRIER MARS AVRIL MAI JUIN JUILLET AOUT SEPTEMBRE OCTOBRE NOVEMBRE DECEMBRE',
  ),
}
export const WEEKDAYS: FieldRule = {
  name: 'day-of-week',
  min: 0,
  max: 6,
  names: named(
    'SUNDAY MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY',
    'DIMANCHE LUNDI MARDI MERCREDI JEUDI VENDREDI SAMEDI',
  ),
}

const SHORT_NAME = 3
const ITEM = /^(?:\*|(?<first>\d+|[A-Z]+)(?:-(?<last>\d+|[A-Z]+))?)(?:\/(?<step>\d+))?$/

export function sizeOf(rule: FieldRule): number {
  return rule.max - rule.min + 1
}

/** `JAN`, `MON`; a number in a field without names. */
export function shortName(value: number, rule: FieldRule): string {
  return rule.names?.[value - rule.min]?.[0]?.slice(0, SHORT_NAME) ?? String(value)
}

/** Reads one field, in upper case, of an expression. */
export function readField(text: string, rule: FieldRule): Field {
  const typed = text.replaceAll('?', '*').split(',')
  if (typed.includes('')) throw badCron('syntax', rule.name, 'cron.field.emptyItem', { text })
  const items = typed.map((item) => readItem(item, rule))
  if (items.length > 1 && items.some((item) => item.text === '*')) {
    throw badCron('syntax', rule.name, 'cron.field.starInList', { text })
  }
  return {
    text: uniq(items.map((item) => item.text)).join(','),
    values: uniq(items.flatMap((item) => item.values)).sort((a, b) => a - b),
    relativeDays: uniq(items.flatMap((item) => item.relativeDays)),
  }
}

function readItem(text: string, rule: FieldRule): Field {
  refuseDialects(text, rule)
  return readRelativeDay(text, rule) ?? readRange(text, rule)
}

/** Syntax that other schedulers accept gets its own error message, since it is not a typing mistake. */
function refuseDialects(text: string, rule: FieldRule): void {
  if (/^H(?![A-Z])|~/.test(text)) throw badCron('unsupported', rule.name, 'cron.field.random', { text })
  if (rule === DAYS && /^L-\d+$/.test(text)) {
    throw badCron('unsupported', rule.name, 'cron.field.shiftedDay', { text })
  }
  if (rule === WEEKDAYS && text === 'L') throw badCron('unsupported', rule.name, 'cron.field.bareLast')
  if (rule === WEEKDAYS && text.startsWith('+')) throw badCron('unsupported', rule.name, 'cron.field.bothDays')
}

function readRelativeDay(text: string, rule: FieldRule): Field | null {
  if (rule === DAYS) return readDayOfMonth(text)
  const [, day, nth] = (rule === WEEKDAYS && /^(\d+|[A-Z]+)(?:L|#(\d+))$/.exec(text)) || []
  if (!day) return null
  const { value, text: dayText } = readValue(day, rule)
  const weekday = value % 7
  if (!nth) return { text: `${weekday}L`, values: [], relativeDays: [`${weekday}L`] }
  const week = Number(nth)
  if (week < 1 || week > 5) throw badCron('out-of-range', rule.name, 'cron.field.badWeek', { text })
  return { text: `${value === 7 ? 0 : dayText}#${week}`, values: [], relativeDays: [`${weekday}#${week}`] }
}

function readDayOfMonth(typed: string): Field | null {
  if (/^L(W|WD)?$/.test(typed)) return { text: typed, values: [], relativeDays: [typed] }
  const [, day, suffix] = /^(\d+)(W|WD)$/.exec(typed) ?? []
  if (!day) return null
  const text = readValue(day, suffix === 'W' ? DAYS : { ...DAYS, max: MAX_WORKING_DAYS }).text + suffix
  return { text, values: [], relativeDays: [text] }
}

function readRange(text: string, rule: FieldRule): Field {
  const parts = ITEM.exec(text)?.groups
  if (!parts) throw syntaxError(text, rule)
  const size = sizeOf(rule)
  const step = Number(parts.step ?? 1)
  if (step === 0) throw badCron('bad-step', rule.name, 'cron.field.zeroStep', { text })
  if (step > size) throw badCron('bad-step', rule.name, 'cron.field.longStep', { text, size })
  const stepText = step > 1 ? `/${step}` : ''
  if (!parts.first) return { text: `*${stepText}`, values: range(rule.min, rule.max + 1, step), relativeDays: [] }

  const first = readValue(parts.first, rule)
  // `5/15` runs to the end of the field.
  const end = parts.last ?? (parts.step && String(rule.max))
  const last = end ? readValue(end, rule) : first
  const length = last.value - first.value + (last.value < first.value ? size : 0)
  return {
    text: length === 0 ? first.text : `${first.text}-${last.text}${stepText}`,
    values: range(0, length + 1, step).map((distance) => rule.min + ((first.value - rule.min + distance) % size)),
    relativeDays: [],
  }
}

function readValue(text: string, rule: FieldRule): { value: number; text: string } {
  if (/^\d+$/.test(text)) {
    const value = Number(text)
    // Sunday is both 0 and 7.
    const max = rule === WEEKDAYS ? 7 : rule.max
    if (value >= rule.min && value <= max) return { value, text: String(value) }
    throw badCron('out-of-range', rule.name, 'cron.field.outOfRange', { text, min: rule.min, max })
  }
  if (!rule.names) throw syntaxError(text, rule)
  const [value, ...others] = rule.names.flatMap((names, index) =>
    text.length >= SHORT_NAME && names.some((name) => name.startsWith(text)) ? [rule.min + index] : [],
  )
  if (value !== undefined && others.length === 0) return { value, text: shortName(value, rule) }
  throw badCron('unknown-name', rule.name, rule === MONTHS ? 'cron.field.unknownMonth' : 'cron.field.unknownDay', {
    text,
  })
}

function syntaxError(text: string, rule: FieldRule): Error {
  const [, hour, minute] = (rule === HOURS && /^([01]?\d|2[0-3])[:H]([0-5]\d)?$/.exec(text)) || []
  if (hour) {
    return badCron('syntax', rule.name, 'cron.field.timeAsHour', {
      text,
      fix: `${Number(minute ?? 0)} ${Number(hour)}`,
    })
  }
  return badCron('syntax', rule.name, 'cron.field.syntax', { text })
}
