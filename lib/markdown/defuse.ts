import type { Span } from './blocks'

const ZERO_WIDTH_SPACE = '\u200b'
/** The first character of `@everyone`, of Slack's and Discord's `<@…>`, `<#…>` and `<!…>`, and of Teams' `<at>`. */
const MENTION_START = /@(?=everyone|here|channel)|<(?=[@#!]|\/?at\b)/gi

/** Breaks every mention with a character that does not show, so that the text reads the same and pings nobody. */
export function defuseMentions(text: string): string {
  return text.replace(MENTION_START, `$&${ZERO_WIDTH_SPACE}`)
}

/** The same for spans that are shown side by side, where a mention may begin in one and go on in the next. */
export function defuseSpans(spans: Span[]): Span[] {
  const joined = spans.map(({ text }) => text).join('')
  const starts = new Set([...joined.matchAll(MENTION_START)].map(({ index }) => index))
  let offset = 0
  return spans.map((span) => {
    const text = span.text.replace(/[@<]/g, (mark, at) => (starts.has(offset + at) ? mark + ZERO_WIDTH_SPACE : mark))
    offset += span.text.length
    return { ...span, text }
  })
}

/** Breaks what would end a block of code or make a link, in a place where the chat has no way to escape it. */
export function defuseMarkup(text: string): string {
  return text.replace(/`(?=`)|\](?=\s*\()/g, `$&${ZERO_WIDTH_SPACE}`)
}

/** Encodes the characters of an address that a chat would read as the end of the link, or as a mention. */
export function chatUrl(url: string): string {
  const encode = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`
  return url.replace(/[()|<>`\\]/g, encode).replace(MENTION_START, encode)
}
