import MarkdownIt, { type Token } from 'markdown-it'
import type { Block, TableBlock } from './blocks'
import { indentJson, isJson } from './json'
import { printable, toSpans } from './spans'

/** A list takes two levels, so this allows eight lists within each other. */
const MAX_DEPTH = 16
const MAX_TOKENS = 40_000
/** A reference lets a few characters repeat a long address. */
const MAX_TOTAL_URL_LENGTH = 200_000

class TooComplex extends Error {}

// This parser takes linear time on hostile text, on which remark takes quadratic time or overflows the stack.
const parser = new MarkdownIt({ html: false, linkify: true })
// Every address is parsed, so that `toSpans` alone decides which become links.
parser.validateLink = () => true
parser.block.ruler.before('table', 'limits', ({ level, tokens }) => {
  if (level > MAX_DEPTH || tokens.length > MAX_TOKENS) throw new TooComplex()
  return false
})

function tokenize(text: string): Token[] {
  const tokens = parser.parse(text, {})
  const attributes = tokens.flatMap(({ children }) => children ?? []).flatMap(({ attrs }) => attrs ?? [])
  const urlLength = attributes.reduce((sum, [, value]) => sum + String(value).length, 0)
  if (tokens.length > MAX_TOKENS || urlLength > MAX_TOTAL_URL_LENGTH) throw new TooComplex()
  return tokens
}

interface Node {
  token: Token
  children: Node[]
}

function toTree(tokens: Token[]): Node[] {
  const root: Node[] = []
  const parents = [root]
  for (const token of tokens) {
    const node = { token, children: [] }
    if (token.nesting === -1) parents.pop()
    else parents.at(-1)?.push(node)
    if (token.nesting === 1) parents.push(node.children)
  }
  return root
}

function inlineTokens({ children }: Node): Token[] {
  return children[0]?.token.children ?? []
}

function toTable(sections: Node[]): TableBlock {
  const rows = sections.flatMap(({ children }) => children).map(({ children }) => children)
  const align = (rows[0] ?? []).map(
    ({ token }) =>
      (['center', 'right'] as const).find((side) => token.attrGet('style') === `text-align:${side}`) ?? 'left',
  )
  return { type: 'table', align, rows: rows.map((cells) => cells.map((cell) => toSpans(inlineTokens(cell)))) }
}

function toBlock(node: Node): Block {
  const { token, children } = node
  switch (token.type) {
    case 'paragraph_open':
      return { type: 'paragraph', spans: toSpans(inlineTokens(node)) }
    case 'heading_open':
      return { type: 'heading', level: Number(token.tag[1]), spans: toSpans(inlineTokens(node)) }
    case 'blockquote_open':
      return { type: 'quote', blocks: children.map(toBlock) }
    case 'bullet_list_open':
    case 'ordered_list_open': {
      const start = token.tag === 'ol' ? Number(token.attrGet('start') ?? 1) : null
      return { type: 'list', start, items: children.map((item) => item.children.map(toBlock)) }
    }
    case 'table_open':
      return toTable(children)
    case 'hr':
      return { type: 'rule' }
    default:
      return { type: 'code', text: token.content.replace(/\n$/, '') }
  }
}

/**
 * Reads what an agent wrote, for the page, email and every chat. HTML stays text, an image is never loaded, and a
 * link shows where it goes. JSON, and Markdown that is too deep or too large to lay out, become one block of code.
 */
export function parseMarkdown(source: string): Block[] {
  const text = printable(source.replace(/\r\n?/g, '\n'))
  if (isJson(text.trim())) return [{ type: 'code', text: indentJson(text.trim()) }]
  try {
    return toTree(tokenize(text)).map(toBlock)
  } catch (error) {
    if (error instanceof TooComplex) return [{ type: 'code', text }]
    throw error
  }
}
