import type { Token } from 'markdown-it'
import type { Span } from './blocks'

const MAX_URL_LENGTH = 1000
const LINK_PROTOCOLS = ['http:', 'https:', 'mailto:']
const STYLES: Record<string, 'bold' | 'italic' | 'strike'> = { strong: 'bold', em: 'italic', s: 'strike' }

/** Removes control characters, halves of characters, and those that reorder text and so could disguise an address. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|\p{Cs}|\p{Bidi_Control}/gu, '')
}

/** A link shows where it goes: its text is its address, or its host follows. Any other address leaves only its text. */
function linkSpans(label: Span[], address: string): Span[] {
  const url = address.length <= MAX_URL_LENGTH ? URL.parse(address) : null
  if (!url || !LINK_PROTOCOLS.includes(url.protocol)) return label
  const target = url.protocol === 'mailto:' ? url.pathname : url.host
  // What follows the recipient of a mailto address could add hidden ones.
  const href = url.protocol === 'mailto:' ? `mailto:${target}` : url.href
  const text =
    label
      .map((span) => span.text)
      .join('')
      .replace(/\s+/g, ' ')
      .trim() || href
  const showsTarget = !url.username && !url.password && [href, href.replace(/\/$/, ''), target].includes(text)
  return [{ ...label[0], text, url: href }, ...(showsTarget ? [] : [{ text: ` (${target})`, host: true }])]
}

/** Flattens the tokens of one paragraph, heading or cell. An image becomes a link to it. */
export function toSpans(tokens: Token[]): Span[] {
  const spans: Span[] = []
  const open = { bold: 0, italic: 0, strike: 0 }
  const links: { from: number; address: string }[] = []
  const styled = (text: string): Span => ({
    text: printable(text),
    ...(open.bold > 0 && { bold: true }),
    ...(open.italic > 0 && { italic: true }),
    ...(open.strike > 0 && { strike: true }),
  })
  for (const token of tokens) {
    const { type, content } = token
    const style = STYLES[token.tag]
    if (style) open[style] += token.nesting
    else if (type === 'link_open') links.push({ from: spans.length, address: String(token.attrGet('href')) })
    else if (type === 'link_close') {
      const link = links.pop()
      // Of a link within a link, only the outer one counts.
      if (link && links.length === 0) spans.push(...linkSpans(spans.splice(link.from), link.address))
    } else if (type === 'image') {
      const label = [styled(content)]
      spans.push(...(links.length > 0 ? label : linkSpans(label, String(token.attrGet('src')))))
    } else if (type === 'code_inline') spans.push({ ...styled(content), code: true })
    else if (type === 'softbreak' || type === 'hardbreak') spans.push({ text: '\n' })
    // Models write <br> for a new line in a table's cell, where Markdown has none.
    else if (content) spans.push(styled(content.replace(/<br ?\/?>/gi, '\n')))
  }
  return spans.filter(({ text }) => text !== '')
}
