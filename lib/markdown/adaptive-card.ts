import type { Block, Span, TableBlock } from './blocks'
import { defuseSpans } from './defuse'

// All text goes in a TextRun, which is never read as Markdown. A TextBlock is, and has no way to escape it.

const INDENT = '\u2003'

type Element = Record<string, unknown>

function textRun({ text, bold, italic, strike, code, url }: Span, style: Element): Element {
  return {
    type: 'TextRun',
    text,
    ...style,
    ...(bold && { weight: 'Bolder' }),
    ...(italic && { italic: true }),
    ...(strike && { strikethrough: true }),
    ...(code && { fontType: 'Monospace' }),
    ...(url && { color: 'Accent', selectAction: { type: 'Action.OpenUrl', url } }),
  }
}

/** One element for each line, since Teams may not show a line break within a TextRun. */
function lines(spans: Span[], prefix: string, style: Element = {}): Element[] {
  const split: Span[][] = [[{ text: prefix }]]
  for (const span of defuseSpans(spans)) {
    for (const [index, text] of span.text.split('\n').entries()) {
      if (index > 0) split.push([{ text: prefix && INDENT }])
      split.at(-1)?.push({ ...span, text })
    }
  }
  return split
    .map((line) => line.filter(({ text }) => text !== '').map((span) => textRun(span, style)))
    .filter((inlines) => inlines.length > 0)
    .map((inlines, index) => ({ type: 'RichTextBlock', inlines, ...(index > 0 && { spacing: 'None' }) }))
}

function table({ align, rows }: TableBlock): Element {
  return {
    type: 'Table',
    columns: align.map((side) => ({ width: 1, horizontalCellContentAlignment: side })),
    rows: rows.map((cells, row) => ({
      type: 'TableRow',
      cells: cells.map((cell) => ({
        type: 'TableCell',
        items: lines(cell, '', row === 0 ? { weight: 'Bolder' } : {}),
      })),
    })),
  }
}

function listItem([first, ...rest]: Block[], marker: string, indent: string): Element[] {
  const isText = first?.type === 'paragraph'
  const lead = lines(isText ? first.spans : [], `${indent}${marker} `)
  const below = [...(first && !isText ? [first] : []), ...rest].flatMap((each) => elements(each, indent + INDENT))
  return [...lead, ...below].map((element) => ({ ...element, spacing: 'None' }))
}

function elements(block: Block, indent: string): Element[] {
  switch (block.type) {
    case 'paragraph':
      return lines(block.spans, indent)
    case 'heading':
      return lines(block.spans, indent, { weight: 'Bolder', ...(block.level <= 2 && { size: 'Medium' }) })
    case 'code': {
      const text = block.text.replace(/^ +/gm, (spaces) => '\u00a0'.repeat(spaces.length))
      return lines([{ text, code: true }], indent)
    }
    case 'quote':
      return [{ type: 'Container', style: 'emphasis', items: toCardBody(block.blocks) }]
    case 'list': {
      const { start, items } = block
      return items.flatMap((item, index) => listItem(item, start === null ? '•' : `${start + index}.`, indent))
    }
    case 'rule':
      return lines([{ text: '———' }], indent)
    case 'table':
      return [table(block)]
  }
}

/** The body of an Adaptive Card of version 1.5. */
export function toCardBody(blocks: Block[]): Element[] {
  return blocks.flatMap((block) => elements(block, ''))
}
