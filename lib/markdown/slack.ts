import type { Block, Span } from './blocks'
import { chatUrl, defuseMarkup, defuseMentions } from './defuse'
import { toText, wrap } from './text'

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' }

/** Slack reads these three as the start of a link or a mention, and asks that nothing else be escaped. */
function escapeText(text: string): string {
  return defuseMarkup(text).replace(/[&<>]/g, (character) => ENTITIES[character] ?? character)
}

function span({ text, bold, italic, strike, code, url }: Span): string {
  const content = url ? `<${escapeText(chatUrl(url))}|${escapeText(text)}>` : wrap(escapeText(text), code ? '`' : '')
  return wrap(content, `${bold ? '*' : ''}${italic ? '_' : ''}${strike ? '~' : ''}`)
}

/** Slack's own markup, mrkdwn. */
export function toSlack(blocks: Block[]): string {
  return defuseMentions(toText(blocks, { span, code: (text) => `\`\`\`\n${escapeText(text)}\n\`\`\`` }))
}
