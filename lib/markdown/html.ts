import { escape as escapeHtml } from 'es-toolkit'
import type { Block, Span, TableBlock } from './blocks'

type Tag = 'p' | 'h3' | 'h4' | 'h5' | 'pre' | 'code' | 'blockquote' | 'ul' | 'ol' | 'hr' | 'table' | 'th' | 'td' | 'a'

/** Inline CSS for each tag, since many mail programs drop a style sheet. */
export type Styles = Partial<Record<Tag, string>>

/** A result sits under a page's own two levels of headings. */
const HEADINGS = ['h3', 'h4', 'h5'] as const

/** Every piece of text is escaped, and every tag and attribute comes from this function. */
export function toHtml(blocks: Block[], styles: Styles = {}): string {
  function open(tag: Tag, attributes = ''): string {
    return `<${tag}${attributes}${styles[tag] ? ` style="${styles[tag]}"` : ''}>`
  }

  function element(tag: Tag, content: string, attributes = ''): string {
    return `${open(tag, attributes)}${content}</${tag}>`
  }

  function span({ text, bold, italic, strike, code, url }: Span): string {
    let html = escapeHtml(text).replaceAll('\n', '<br>')
    if (code) html = element('code', html)
    if (bold) html = `<strong>${html}</strong>`
    if (italic) html = `<em>${html}</em>`
    if (strike) html = `<s>${html}</s>`
    return url ? element('a', html, ` href="${escapeHtml(url)}" target="_blank" rel="noreferrer nofollow"`) : html
  }

  function table({ align, rows }: TableBlock): string {
    const [head, ...body] = rows.map((cells, row) => {
      const html = cells.map((cell, column) =>
        element(row === 0 ? 'th' : 'td', cell.map(span).join(''), ` align="${align[column]}"`),
      )
      return `<tr>${html.join('')}</tr>`
    })
    const whole = element('table', `<thead>${head}</thead><tbody>${body.join('')}</tbody>`)
    // A wide table scrolls sideways, which the keyboard can do only once it has the focus.
    return `<div style="overflow-x:auto" tabindex="0">${whole}</div>`
  }

  function listItem([first, ...rest]: Block[]): string {
    const lead = first?.type === 'paragraph' ? first.spans.map(span).join('') : first && block(first)
    return `<li>${lead ?? ''}${rest.map(block).join('')}</li>`
  }

  function block(each: Block): string {
    switch (each.type) {
      case 'paragraph':
        return element('p', each.spans.map(span).join(''))
      case 'heading':
        return element(HEADINGS[each.level - topLevel] ?? 'h5', each.spans.map(span).join(''))
      case 'code':
        return element('pre', escapeHtml(each.text))
      case 'quote':
        return element('blockquote', each.blocks.map(block).join(''))
      case 'list': {
        const items = each.items.map(listItem).join('')
        return each.start === null ? element('ul', items) : element('ol', items, ` start="${each.start}"`)
      }
      case 'rule':
        return open('hr')
      case 'table':
        return table(each)
    }
  }

  const topLevel = blocks.reduce((top, each) => (each.type === 'heading' ? Math.min(top, each.level) : top), 6)
  return blocks.map(block).join('')
}
