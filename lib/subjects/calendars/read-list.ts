import { parse } from 'csv-parse/sync'
import { attempt } from 'es-toolkit'
import { type Cell, holdsOnlyDates, readCell, unreadable, type Written, withoutDateCommas } from './read-cell'
import { DAY_NUMBER, MONTH, numbersIn } from './written-date'

/** A date in words that is this much older than the day beside it is what the day commemorates. */
const COMMEMORATED_AFTER_YEARS = 5

/** A number that may be a day: before or after a month, in a part of a date, at the start, or after “and” or “to”. */
const PART_OF_DATE = new RegExp(
  String.raw`(?<!\d)${DAY_NUMBER}[-/ ]?${MONTH}|${MONTH} \d\d?(?!\d)|(?<!\d)\d+[-/.]\d+|(?:^|[&+]|\b(?:and|et|to|au) )\s*(?!\d{4}\b)\d+(?![\d\p{L}])`,
  'giu',
)

/**
 * Reads dates and ranges, set apart by lines, commas, semicolons or spaces. Words beside a date are its name, and words
 * above the first are a heading. Whatever else may be a date would be lost, so it is refused.
 */
export function readList(text: string): Written[] {
  const written: Written[] = []
  for (const [index, whole] of text.split('\n').entries()) {
    const [, content = '', note = ''] = whole.match(/^((?:"[^"]*"|[^#/]|\/(?!\/))*)(?:#|\/\/)?(.*)$/s) ?? []
    const cells = cellsOf(content, index + 1)
    const isHeading = written.length === 0 && cells.every((cell) => !cell.dates[0] && !cell.text.match(PART_OF_DATE))
    if (!isHeading) for (const each of readLine(cells, note.trim(), index + 1)) written.push(each)
  }
  return written
}

function cellsOf(content: string, line: number): Cell[] {
  if (!content.trim()) return []
  // Most lines are one cell, and a parser for each would take seconds on a long list.
  if (!/[,;\t|"]/.test(content)) return [readCell(content)]
  const options = { delimiter: [',', ';', '\t', '|'], relax_quotes: true, ltrim: true }
  const [, rows] = attempt(() => parse(withoutDateCommas(content), options))
  if (!rows) throw unreadable(content, line)
  return rows.flat().map(readCell)
}

function readLine(cells: Cell[], note: string, line: number): Written[] {
  const first = (cells.find(holdsOnlyDates) ?? cells.find(({ dates }) => dates.length > 0))?.dates[0]
  if (!first) {
    const stray = cells.find(({ text }) => /[\p{L}\d]/u.test(text))
    if (stray) throw unreadable(stray.text, line)
    return []
  }
  const ownNumbers = numbersIn(first.start)
  const isCommemorated = ({ dates: [date] }: Cell): boolean =>
    date !== undefined &&
    /\p{L}/u.test(date.start) &&
    yearOf(date.start) < yearOf(first.start) - COMMEMORATED_AFTER_YEARS
  const dated = cells.filter((cell) => cell.dates.length > 0 && !isCommemorated(cell))

  const names = cells.flatMap((cell) => {
    const { text, dates, words } = cell
    if (isCommemorated(cell)) return text
    // Words or marks among several dates, or a range left open, mean something that this reader does not know.
    const isUnclear = dates.length > 1 ? words !== '' : dates.length === 1 && /\.\./.test(words)
    // “14 juillet” is a name beside 14 July, and beside any other day it is a date with no year.
    const parts = (words.match(PART_OF_DATE) ?? []).flatMap(numbersIn)
    const isBareNumber = /^\d+$/.test(words)
    const isOwn = isBareNumber ? Number(words) === yearOf(first.start) : parts.every((n) => ownNumbers.includes(n))
    if (isUnclear || !isOwn) throw unreadable(text, line)
    return /\p{L}/u.test(words) ? words : []
  })
  // In “2027-12-25 Christmas, 2028-01-01 New Year”, each date has a name of its own.
  const isEachNamed = dated.length > 1 && dated.some(({ words }) => words)
  return dated.flatMap(({ dates, words }) =>
    dates.map((date) => ({ ...date, line, name: note || (isEachNamed ? words : names.join(', ')) })),
  )
}

function yearOf(date: string): number {
  return Number(date.match(/\d{4}/)?.[0])
}
