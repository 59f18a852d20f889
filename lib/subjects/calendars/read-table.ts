import { parse } from 'csv-parse/sync'
import { attempt, deburr, maxBy, range } from 'es-toolkit'
import { type Cell, holdsOnlyDates, readCell, unreadable, type Written, withoutDateCommas } from './read-cell'

const DELIMITERS = ['\t', ';', ',', '|']
/** A header is looked for in this many rows, since a title may come before it. */
const MAX_TITLE_ROWS = 20
const MAX_COLUMNS = 100

const NAME = /\b(name|nom|libelle|intitule|title|titre|subject|summary|label|bezeichnung|nombre)\b/
const LIKE_A_NAME = /^(\w+ )?(holidays?|feries?|fete|feiertag|event|description|occasion|motif|reason|notes?)$/
const DATE = /\b(dates?|day|jour|datum|fecha)\b/
const START = /\b(start|begins?|from|first|debut|du|von)\b/
const END = /\b(ends?|until|last|fin|bis)\b|^(to|au)\b/
/** In “country name” and “day name”, the name is not the holiday's. */
const NOT_OF_THE_DAY = /\b(country|state|region|pays|weekday|month)\b|^day name$/
/** When the row was written, which is no day off. */
const STAMP = /\b(created|updated|modified|published|creation|modification|maj)\b/

interface Row {
  cells: Cell[]
  line: number
}

/** Reads a table by its header. Returns null for a text that has none. */
export function readTable(text: string): Written[] | null {
  const plain = withoutDateCommas(text)
  for (const delimiter of DELIMITERS) {
    const top = rowsOf(plain, delimiter, MAX_TITLE_ROWS)
    const at = top.findIndex((row) => isHeader(row) || row.cells.some(beginsWithDate))
    const header = top[at]
    if (!header || !isHeader(header)) continue
    const rows = rowsOf(plain, delimiter).slice(at + 1)
    const written = readRows(header, rows)
    if (written) return written
  }
  return null
}

function rowsOf(text: string, delimiter: string, to?: number): Row[] {
  const rows: Row[] = []
  const [error] = attempt(() =>
    parse(text, {
      delimiter,
      to,
      comment: '#',
      comment_no_infix: true,
      relax_quotes: true,
      relax_column_count: true,
      skip_records_with_empty_values: true,
      on_record(cells: string[], { lines }) {
        rows.push({ cells: cells.slice(0, MAX_COLUMNS).map(readCell), line: lines })
        return null
      },
    }),
  )
  // A quote that is never closed swallows the rest, which is then refused as one row.
  const line = (rows.at(-1)?.line ?? 0) + 1
  if (error && !to) throw unreadable(text.split('\n')[line - 1] ?? '', line)
  return rows
}

function headingsOf({ cells }: Row): string[] {
  return cells.map(({ text }) =>
    deburr(text)
      .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
      .toLowerCase()
      .replace(/[^a-z\d]+/g, ' ')
      .trim(),
  )
}

function beginsWithDate(cell: Cell): boolean {
  return holdsOnlyDates(cell) || (cell.dates.length > 0 && /^\d/.test(cell.text))
}

function isHeader(row: Row): boolean {
  const headings = headingsOf(row)
  return (
    row.cells.filter(({ text }) => text).length > 1 &&
    row.cells.every(({ dates }) => dates.length === 0) &&
    headings.some((heading) => [NAME, LIKE_A_NAME, DATE, START].some((kind) => kind.test(heading)))
  )
}

function readRows(header: Row, all: Row[]): Written[] | null {
  const headings = headingsOf(header)
  // Files that were joined end to end repeat their header.
  const rows = all.filter(({ cells }) => cells.some(({ text }, column) => text !== (header.cells[column]?.text ?? '')))
  const cellsIn = (column: number): Cell[] => rows.flatMap(({ cells }) => cells[column] ?? [])
  const isHeaded = (kind: RegExp) => (column: number) => kind.test(headings[column] ?? '')
  const columns = range(Math.max(headings.length, maxBy(rows, ({ cells }) => cells.length)?.cells.length ?? 0))
  const dated = columns.filter((column) => {
    const cells = cellsIn(column).filter(({ text }) => text)
    // Among names, one such as “8 mai 1945” does not make a column of dates.
    const enough = isHeaded(DATE)(column) ? 1 : Math.max(cells.length / 2, 1)
    return !isHeaded(NAME)(column) && !isHeaded(STAMP)(column) && cells.filter(holdsOnlyDates).length >= enough
  })
  if (dated.length === 0) return null

  const worded = columns.filter(
    (column) => !dated.includes(column) && cellsIn(column).some(({ words }) => /\p{L}/u.test(words)),
  )
  const named =
    columns.find((column) => isHeaded(NAME)(column) && !isHeaded(NOT_OF_THE_DAY)(column)) ??
    worded.find(isHeaded(LIKE_A_NAME)) ??
    maxBy(worded, (column) => new Set(cellsIn(column).map(({ text }) => text)).size)
  const end = dated.length > 1 ? dated.slice(1).find(isHeaded(END)) : undefined
  const start = end === undefined ? undefined : (dated.find(isHeaded(START)) ?? dated[0])

  return rows.flatMap(({ cells, line }) => {
    const name = cells[named ?? -1]?.text ?? ''
    const datesIn = (column = -1): Cell['dates'] => {
      const cell = cells[column]
      if (cell?.words && /[\p{L}\d]/u.test(cell.words)) throw unreadable(cell.text, line)
      return cell?.dates ?? []
    }
    const [last] = datesIn(end)
    const dates = dated
      .filter((column) => column !== end)
      .flatMap((column) =>
        datesIn(column).map((date) => (last && column === start ? { ...date, end: last.end } : date)),
      )
    if (dates.length === 0) throw unreadable(cells.flatMap(({ text }) => text || []).join(', '), line)
    return dates.map((date) => ({ ...date, name, line }))
  })
}
