import { trim } from 'es-toolkit'
import { invalid, type StudioError } from '@/lib/base/errors'
import { DATE, DAY_NUMBER, MONTH, WEEKDAY } from './written-date'

const QUOTED_LENGTH = 60
/** What sets a date apart from its name, or begins an item of a list. */
const MARKS = [...` "'=:*•|-`]

const UP_TO = String.raw` ?(?:\.{2,3}|--?|->|→|/|to|through|until|au|à) ?`
/** With no spaces around it, a slash or a hyphen after a number is more likely a part of one date. */
const SHORT_RANGE = new RegExp(
  String.raw`(?<![\d/.-])(${DAY_NUMBER}) ?(?:-|to|au) ?(?:${WEEKDAY} )?(${DAY_NUMBER})( ${MONTH} \d{4})`,
  'giu',
)
const DATE_OR_RANGE = new RegExp(
  String.raw`(?:(?<!\p{L})(?:from|du|le) )?(?:${WEEKDAY},? )?${DATE}(?:${UP_TO}(?:${WEEKDAY},? )?${DATE})?`,
  'giu',
)
const ONLY_A_WEEKDAY = new RegExp(String.raw`^[\s(]*(?:(?:from|du|le) )?(?:${WEEKDAY})?[\s),]*\.?$`, 'iu')
const COMMA_IN_DATE = new RegExp(`(${MONTH} ${DAY_NUMBER}|${DAY_NUMBER} ${MONTH}),(?= \\d{4}(?![\\d/.-]))`, 'giu')

/** A day or a range as it is written. Whether the day or the month comes first is settled once all are known. */
export interface Written {
  start: string
  end: string
  name: string
  line: number
}

export interface Cell {
  text: string
  dates: Pick<Written, 'start' | 'end'>[]
  /** What is left without the dates. A weekday alone counts as nothing. */
  words: string
}

export function readCell(raw: string): Cell {
  const text = raw.replace(/\s+/g, ' ').trim()
  if (!text) return { text, dates: [], words: '' }
  // Every date has a year, and most cells of a wide table have none.
  if (!/\p{N}{4}/u.test(text.replace(/\p{Cf}/gu, '')))
    return { text, dates: [], words: ONLY_A_WEEKDAY.test(text) ? '' : text }
  const plain = text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/[\p{Pd}−]/gu, '-')
    .replace(SHORT_RANGE, '$1$3..$2$3')
  const dates = [...plain.matchAll(DATE_OR_RANGE)].map(([, start = '', end = start]) => ({ start, end }))
  const rest = dates.length > 0 ? trim(plain.replace(DATE_OR_RANGE, ' ').replace(/ +/g, ' '), MARKS) : text
  return { text, dates, words: ONLY_A_WEEKDAY.test(rest) ? '' : rest }
}

export function holdsOnlyDates({ dates, words }: Cell): boolean {
  return dates.length > 0 && words === ''
}

/** The comma of “December 25, 2027” sets no cells apart. */
export function withoutDateCommas(text: string): string {
  return text.replace(COMMA_IN_DATE, '$1')
}

export function unreadable(text: string, line: number): StudioError {
  return invalid('days', 'calendars.read.unreadable', { line, text: text.slice(0, QUOTED_LENGTH) })
}
