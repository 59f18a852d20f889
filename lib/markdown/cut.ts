import { sumBy } from 'es-toolkit'
import type { Block, Span } from './blocks'

const ELLIPSIS = '…'

function spansSize(spans: Span[]): number {
  return sumBy(spans, ({ text }) => text.length)
}

function rowSize(cells: Span[][]): number {
  return sumBy(cells, (cell) => 1 + spansSize(cell))
}

/** Its characters, plus one for each part, so that empty parts are not free. */
function sizeOf(blocks: Block[]): number {
  return sumBy(blocks, (block) => {
    switch (block.type) {
      case 'paragraph':
      case 'heading':
        return 1 + spansSize(block.spans)
      case 'code':
        return 1 + block.text.length
      case 'quote':
        return 1 + sizeOf(block.blocks)
      case 'list':
        return sumBy(block.items, (item) => 1 + sizeOf(item))
      case 'table':
        return sumBy(block.rows, rowSize)
      default:
        return 1
    }
  })
}

/** The first items that fit whole, the next one, and the room that is left for it. */
function take<Item>(items: Item[], size: (item: Item) => number, room: number): [Item[], Item | undefined, number] {
  let left = room
  for (const [index, item] of items.entries()) {
    const needed = size(item)
    if (needed > left) return [items.slice(0, index), item, left]
    left -= needed
  }
  return [items, undefined, left]
}

/** Ends after a line, a sentence or a word, unless that would lose more than half of the room. */
function cutText(text: string, room: number): string {
  const start = text.slice(0, Math.max(0, room)).replace(/\p{Cs}$/u, '')
  const ends = [start.lastIndexOf('\n'), start.lastIndexOf('. ') + 1, start.lastIndexOf(' ')]
  return start.slice(
    0,
    ends.find((end) => end > room / 2),
  )
}

function cutSpans(spans: Span[], room: number): Span[] {
  const [whole, next, left] = take(spans, ({ text }) => text.length, room)
  // A link is never cut, nor parted from its host.
  const kept = next?.host ? whole.slice(0, -1) : whole
  const part = next && !next.url && !next.host ? [{ ...next, text: cutText(next.text, left) }] : []
  return [...kept, ...part, { text: ` ${ELLIPSIS}` }].filter(({ text }) => text !== '')
}

/** As much of a block as fits. `minimum` is the room below which a part of a paragraph is not worth showing. */
function cutBlock(block: Block, room: number, minimum: number): Block[] {
  if (block.type === 'list') {
    const [items, next, left] = take(block.items, (item) => 1 + sizeOf(item), room)
    const part = cutBlocks(next ?? [], left - 1, minimum)
    const kept = part.length > 0 ? [...items, part] : items
    return kept.length > 0 ? [{ ...block, items: kept }] : []
  }
  if (block.type === 'table') {
    const [rows] = take(block.rows, rowSize, room)
    return rows.length > 1 ? [{ ...block, rows }] : []
  }
  if (room <= minimum) return []
  if (block.type === 'quote') return [{ ...block, blocks: cutBlocks(block.blocks, room - 1, minimum) }]
  if (block.type === 'code') return [{ ...block, text: `${cutText(block.text, room)}\n${ELLIPSIS}` }]
  return block.type === 'rule' ? [] : [{ ...block, spans: cutSpans(block.spans, room) }]
}

function cutBlocks(blocks: Block[], room: number, minimum: number): Block[] {
  const [whole, next, left] = take(blocks, (block) => sizeOf([block]), room)
  if (!next) return whole
  const part = cutBlock(next, left, minimum)
  if (part.length > 0) return [...whole, ...part]
  // A heading or a rule with nothing under it goes too.
  return whole.slice(0, whole.findLastIndex(({ type }) => type !== 'heading' && type !== 'rule') + 1)
}

/**
 * The longest beginning of the blocks whose rendering stays within the limit. It ends after a block, an item or a row
 * where it can. `measure` gives the size of the whole message, and is told whether something was left out.
 */
export function fitBlocks(
  blocks: Block[],
  limit: number,
  measure: (kept: Block[], cut: boolean) => number,
): { kept: Block[]; cut: boolean } {
  const size = sizeOf(blocks)
  if (size <= limit && measure(blocks, false) <= limit) return { kept: blocks, cut: false }
  let kept: Block[] = []
  let [low, high] = [0, Math.min(size - 1, limit)]
  // Coming within a hundredth of the best is enough, and takes half as many renderings.
  while (high - low > high / 100) {
    const room = Math.ceil((low + high) / 2)
    const tried = cutBlocks(blocks, room, room / 4)
    if (measure(tried, true) <= limit) [low, kept] = [room, tried]
    else high = room - 1
  }
  return { kept, cut: true }
}
