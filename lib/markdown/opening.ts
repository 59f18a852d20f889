import truncate from 'es-toolkit/compat/truncate'
import { oneLine } from '@/lib/base/one-line'
import type { Block, Span } from './blocks'
import { parseMarkdown } from './parse'

const MAX_HEADING_LENGTH = 120
const MAX_TEXT_LENGTH = 280

export interface Opening {
  /** The heading with which it begins, if it does. */
  heading: string | null
  text: string
}

/** What was struck out is dropped, since without its marks it would read as if it still held. */
function spansText(spans: Span[]): string {
  return spans.map(({ text, host, strike }) => (host || strike ? '' : text)).join('')
}

function linesOf(block: Block): string[] {
  switch (block.type) {
    case 'paragraph':
      return spansText(block.spans).split('\n')
    case 'heading':
      return [spansText(block.spans)]
    case 'code':
      return [block.text]
    case 'quote':
      return block.blocks.flatMap(linesOf)
    case 'list':
      return block.items.flat().flatMap(linesOf)
    case 'table':
      return block.rows.map((cells) => cells.map(spansText).join(', '))
    case 'rule':
      return []
  }
}

/** Lines that end without punctuation, such as a list's items, would run together without a mark between them. */
function inOneLine(blocks: Block[], length: number): string {
  const lines = blocks.flatMap(linesOf).map(oneLine).filter(Boolean)
  const marked = lines.map((line, index) => (index === lines.length - 1 || /[.!?:…]$/.test(line) ? line : `${line} ·`))
  return truncate(marked.join(' '), { length, omission: '…' })
}

/** The first words of what an agent wrote, as plain text with no link, for a list of results. */
export function openingOf(source: string): Opening {
  const blocks = parseMarkdown(source)
  const headings = blocks.splice(0, blocks[0]?.type === 'heading' ? 1 : 0)
  return { heading: inOneLine(headings, MAX_HEADING_LENGTH) || null, text: inOneLine(blocks, MAX_TEXT_LENGTH) }
}
