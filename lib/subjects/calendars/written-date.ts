import { invalid } from '@/lib/base/errors'

const FIRST_YEAR = 1900
const LAST_YEAR = 2199

/** English, French and German, in full or cut short, with or without accents. */
const MONTHS = [
  'jan(?:uary?|v|vier)?',
  'f[eé]b(?:ruary?)?|f[eé]v(?:r|rier)?',
  'mar(?:ch|s)?|m[aä]rz?',
  'a[pv]r(?:il)?',
  'ma[yi]',
  'jun[ei]?|juin',
  'jul[yi]?|juil(?:l|let)?',
  'aug(?:ust)?|ao[uû]t?',
  'sep(?:t|tember|tembre)?',
  'o[ck]t(?:ober|obre)?',
  'nov(?:ember|embre)?',
  'd[eé][cz](?:ember|embre)?',
]
const MONTH_NAMES = MONTHS.map((names) => new RegExp(String.raw`(?<!\p{L})(?:${names})(?!\p{L})`, 'iu'))

export const MONTH = String.raw`(?<!\p{L})(?:${MONTHS.join('|')})(?!\p{L})\.?`
export const WEEKDAY = String.raw`(?<!\p{L})(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|(?:lun|mar|jeu)(?:di)?|sam(?:edi)?|mer(?:credi)?|ven(?:dredi)?|dim(?:anche)?)(?!\p{L})\.?`
export const DAY_NUMBER = String.raw`\d\d?(?:st|nd|rd|th|er|\.)?`

const IN_DIGITS = String.raw`\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|(?:19|20|21)\d\d[01]\d[0-3]\d`
const IN_WORDS = String.raw`(?:${DAY_NUMBER}(?: of |[-/ ])?${MONTH}|${MONTH}[-/ ]?${DAY_NUMBER}(?!\d)),?[-/ ]?\d{4}|\d{4}[-/ ]${MONTH}[-/ ]\d\d?`
/** A spreadsheet may write a date with its midnight. */
const MIDNIGHT = String.raw`[T ](?:12:00(?::00)? ?AM|0?0:00(?::00(?:\.0+)?)?(?:Z|[+-]\d\d:?\d\d(?![\d-]))?)`

/** The pattern of one date, which it captures without its time. */
export const DATE = String.raw`(?<!\d)(${IN_DIGITS}|${IN_WORDS})(?!\d)(?:${MIDNIGHT})?`

/** Which comes first in a date such as 01/05/2031. Null if nothing shows it. */
export type Order = 'day' | 'month' | null

/** The order that a file's dates show, if they all agree. */
export function orderOf(dates: string[]): Order {
  const pairs = dates.filter((date) => /^\d\d?\D\d\d?\D\d{4}$/.test(date)).map(numbersIn)
  const dayFirst = pairs.some(([left = 0]) => left > 12)
  const monthFirst = pairs.some(([, middle = 0]) => middle > 12)
  if (dayFirst === monthFirst) return null
  return dayFirst ? 'day' : 'month'
}

export function numbersIn(text: string): number[] {
  return (text.match(/\d+/g) ?? []).map(Number)
}

/** The UTC midnight of a text that matches `DATE`, in milliseconds. */
export function readDate(text: string, order: Order, line: number): number {
  const on = (year: number, month: number, day: number): number => dayOf(year, month, day, text, line)
  const [left = 0, middle = 0, right = 0] = numbersIn(text.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3'))
  const isYearFirst = /^\d{4}/.test(text)
  const named = MONTH_NAMES.findIndex((name) => name.test(text.replace(/(?<=\d)(st|nd|rd|th|er)/i, ' '))) + 1
  if (named) return isYearFirst ? on(left, named, middle) : on(middle, named, left)
  if (isYearFirst) return on(left, middle, right)
  if (middle > 12 || (left <= 12 && order === 'month')) return on(right, left, middle)
  if (left > 12 || left === middle || order === 'day') return on(right, middle, left)
  const [one, other] = [toDay(on(right, middle, left)), toDay(on(right, left, middle))]
  throw invalid('days', 'calendars.read.ambiguous', { line, text, one, other })
}

export function toDay(midnight: number): string {
  return new Date(midnight).toISOString().slice(0, 10)
}

function dayOf(year: number, month: number, day: number, text: string, line: number): number {
  if (year < FIRST_YEAR || year > LAST_YEAR) {
    throw invalid('days', 'calendars.read.badYear', { line, text, min: FIRST_YEAR, max: LAST_YEAR })
  }
  const date = new Date(Date.UTC(year, month - 1, day))
  if (date.getUTCMonth() !== month - 1) throw invalid('days', 'calendars.read.noSuchDate', { line, text })
  return date.getTime()
}
