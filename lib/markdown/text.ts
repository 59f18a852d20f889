import { sum } from 'es-toolkit'
import truncate from 'es-toolkit/compat/truncate'
import type { Block, Span, TableBlock } from './blocks'

/** A wider table would wrap in a chat or a mail program, which scrambles its columns. */
const MAX_GRID_WIDTH = 72
const MAX_LABEL_LENGTH = 40
const GAP = '  '

/** How one kind of text writes styles and code. Both functions escape what they are given. */
export interface Dialect {
  span(span: Span): string
  code(text: string): string
}

/** Puts marks around text, but inside its outer spaces, as chats require. */
export function wrap(text: string, marks: string): string {
  const inner = text.trim()
  if (!inner || !marks) return text
  const before = text.slice(0, text.length - text.trimStart().length)
  return `${before}${marks}${inner}${[...marks].reverse().join('')}${text.slice(text.trimEnd().length)}`
}

function cellText(cell: Span[]): string {
  return cell
    .map(({ text }) => text)
    .join('')
    .replace(/\s+/g, ' ')
}

/** The table in aligned columns, unless it is too wide or holds a link, which would not work there. */
function asGrid({ align, rows }: TableBlock): string | null {
  const texts = rows.map((cells) => cells.map(cellText))
  const widths = align.map((_, column) => texts.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 1))
  if (sum(widths) + GAP.length * (widths.length - 1) > MAX_GRID_WIDTH || rows.flat(2).some(({ url }) => url))
    return null
  const pad = (text: string, column: number): string =>
    text[align[column] === 'right' ? 'padStart' : 'padEnd'](widths[column] ?? 0)
  return texts
    .toSpliced(
      1,
      0,
      widths.map((width) => '-'.repeat(width)),
    )
    .map((row) => row.map(pad).join(GAP).trimEnd())
    .join('\n')
}

/** The table as a list, with each value after its column's name. */
function asRecords({ rows: [header = [], ...rows] }: TableBlock): Block {
  const labels = header.map((cell) => truncate(cellText(cell), { length: MAX_LABEL_LENGTH, omission: '…' }))
  const record = (cells: Span[][]): Span[] =>
    cells
      .flatMap((cell, column) => {
        const label = labels[column] ? [{ text: `${labels[column]}: `, bold: true }] : []
        return cell.length > 0 ? [{ text: ' · ' }, ...label, ...cell] : []
      })
      .slice(1)
  const items = rows.length > 0 ? rows.map(record) : [[{ text: labels.join(' · ') }]]
  return { type: 'list', start: null, items: items.map((spans) => [{ type: 'paragraph', spans }]) }
}

/** Lays blocks out as lines, for a channel that has no headings, lists or tables of its own. */
export function toText(blocks: Block[], dialect: Dialect): string {
  const inline = (spans: Span[]): string => spans.map(dialect.span).join('')

  function listItem(item: Block[], marker: string): string {
    return `${marker} ${item.map(block).join('\n').replaceAll('\n', `\n${GAP}${GAP}`)}`
  }

  function block(each: Block): string {
    switch (each.type) {
      case 'paragraph':
        return inline(each.spans)
      case 'heading':
        return inline(each.spans.map((span) => ({ ...span, bold: true })))
      case 'code':
        return dialect.code(each.text)
      case 'quote':
        return toText(each.blocks, dialect).replace(/^/gm, '> ')
      case 'list': {
        const { start, items } = each
        return items.map((item, index) => listItem(item, start === null ? '•' : `${start + index}.`)).join('\n')
      }
      case 'rule':
        return '———'
      case 'table': {
        const grid = asGrid(each)
        return grid === null ? block(asRecords(each)) : dialect.code(grid)
      }
    }
  }

  return blocks.map(block).join('\n\n')
}

function plainSpan({ text, url, host, strike }: Span): string {
  if (host) return ''
  const address = url?.replace(/^mailto:/, '')
  // Without its marks, what was struck out would read as if it still held.
  const shown = wrap(text, strike ? '~' : '')
  return address && ![text, `${text}/`].includes(address) ? `${shown} <${address}>` : shown
}

export function toPlainText(blocks: Block[]): string {
  return toText(blocks, { span: plainSpan, code: (text) => text })
}
