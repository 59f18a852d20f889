import { invalid } from '@/lib/base/errors'
import { readInTime } from './in-time'
import type { Span } from './read-days'
import { readList } from './read-list'
import { readTable } from './read-table'
import { orderOf, readDate } from './written-date'

/** Enough for the most days that a calendar holds, with a note or an empty line beside each. */
const MAX_LINES = 30_000
/** The time that reading takes grows with these, and every page waits meanwhile. */
const MAX_CELLS = 40_000

/** Reads a table that has a header, or else a list of dates. */
export function readTypedDates(typed: string): Span[] {
  const text = typed.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n')
  if (text.split('\n').length > MAX_LINES) throw invalid('days', 'calendars.read.tooManyLines', { max: MAX_LINES })
  if (text.split(/[\n,;\t|]/, MAX_CELLS + 1).length > MAX_CELLS) {
    throw invalid('days', 'calendars.read.tooManyCells', { max: MAX_CELLS })
  }
  return readInTime(() => spansIn(text), 'tooSlow')
}

function spansIn(text: string): Span[] {
  const written = readTable(text) ?? readList(text)
  const order = orderOf(written.flatMap(({ start, end }) => [start, end]))
  return written.map(({ start, end, name, line }) => {
    const [first, last] = [readDate(start, order, line), readDate(end, order, line)]
    if (last < first) throw invalid('days', 'calendars.read.backwards', { line, text: `${start}..${end}` })
    return { first, last, name }
  })
}
