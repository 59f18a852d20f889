import type { Block, Span } from './blocks'
import { chatUrl, defuseMarkup, defuseMentions } from './defuse'
import { toText, wrap } from './text'

function escapeText(text: string): string {
  return text.replace(/[\\*_~`|[\]<>]|^[#-]/gm, '\\$&')
}

/** Angle brackets keep Discord from loading a preview. It shows no link whose text is an address, and no mailto link. */
function content({ text, code, url }: Span): string {
  if (url?.startsWith('http')) {
    return /https?:\/\//i.test(text) ? `<${chatUrl(url)}>` : `[${escapeText(text)}](<${chatUrl(url)}>)`
  }
  return code && !text.includes('`') ? wrap(defuseMarkup(text), '`') : escapeText(text)
}

function span(each: Span): string {
  return wrap(content(each), `${each.bold ? '**' : ''}${each.italic ? '*' : ''}${each.strike ? '~~' : ''}`)
}

export function toDiscord(blocks: Block[]): string {
  return defuseMentions(toText(blocks, { span, code: (text) => `\`\`\`\n${defuseMarkup(text)}\n\`\`\`` }))
}
