/** A stretch of text with one style. Its text is literal, and may hold line breaks. */
export interface Span {
  text: string
  bold?: boolean
  italic?: boolean
  strike?: boolean
  code?: boolean
  /** An http, https or mailto address, which the text shows or which a span with its host follows. */
  url?: string
  /** It names the host of the link before it. */
  host?: boolean
}

export interface TableBlock {
  type: 'table'
  align: ('left' | 'center' | 'right')[]
  /** The first row is the header. */
  rows: Span[][][]
}

/** All that a result can hold. There is no block for HTML or for an image, so no renderer can show one. */
export type Block =
  | { type: 'paragraph'; spans: Span[] }
  | { type: 'heading'; level: number; spans: Span[] }
  | { type: 'code'; text: string }
  | { type: 'quote'; blocks: Block[] }
  | { type: 'list'; start: number | null; items: Block[][] }
  | { type: 'rule' }
  | TableBlock
