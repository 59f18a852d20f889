import type { Locale } from '@/lib/base/locale'
import { say } from '@/lib/base/phrase'
import type { AlertWebhook } from '@/lib/db/client'
import type { Block } from '@/lib/markdown/blocks'
import { asChatBody, CHATS, type ChatFormat } from './chats'
import type { GroupView } from './schemas'

/** How many items of each group a chat lists: the first of these numbers with which the message fits. */
const LISTED_IN_CHAT = [5, 3, 1, 0]

/** A message in its reader's language, ready for any channel. */
export interface Letter {
  id: string
  at: Date
  test: boolean
  locale: Locale
  workspace: { slug: string; name: string }
  home: string
  title: string
  groups: GroupView[]
}

function unlisted(locale: Locale, count: number): string[] {
  return count > 0 ? [say(locale, 'alerts.andMore', { count })] : []
}

function withDetail(name: string, detail: string): string {
  return detail ? `${name} (${detail})` : name
}

export function asEmail({ test, locale, workspace, home, title, groups }: Letter): { subject: string; text: string } {
  const paragraphs = groups.flatMap(({ title, advice, action, link, count, items }) => [
    `${title}\n${advice}`,
    [
      ...items.map((item) => `- ${withDetail(item.name, item.detail)}${item.link === link ? '' : `\n  ${item.link}`}`),
      ...unlisted(locale, count - items.length),
    ].join('\n'),
    say(locale, 'alerts.email.action', { action, link }),
  ])
  const footer = say(locale, 'alerts.email.footer', { workspace: workspace.name, link: `${home}/settings/alerts` })
  return {
    subject: `[${workspace.name}] ${title}`,
    text: [...(test ? [say(locale, 'alerts.test.text')] : paragraphs), `-- \n${footer}\n`].join('\n\n'),
  }
}

function asBlocks({ test, locale, home, title, groups }: Letter, most: number): Block[] {
  const heading = (text: string, url: string, note: string): Block => ({
    type: 'paragraph',
    spans: [{ text, url, bold: true }, { text: `\n${note}` }],
  })
  if (test) return [heading(title, home, say(locale, 'alerts.test.text'))]
  return groups.flatMap(({ title, advice, link, count, items }): Block[] => {
    const listed = items
      .slice(0, most)
      .map(({ name, link, detail }) => [{ text: name, url: link }, { text: withDetail('', detail) }])
    const lines = [...listed, ...unlisted(locale, count - listed.length).map((text) => [{ text }])]
    const list: Block = { type: 'list', start: null, items: lines.map((spans) => [{ type: 'paragraph', spans }]) }
    return [heading(title, link, advice), ...(most > 0 ? [list] : [])]
  })
}

/** Lists fewer items before it leaves out a group. */
function asChatMessage(format: ChatFormat, letter: Letter): string {
  const { limit, measure } = CHATS[format]
  const most = LISTED_IN_CHAT.find((count) => measure(asBlocks(letter, count)) <= limit) ?? 0
  const rest = { text: say(letter.locale, 'alerts.seeRest'), url: `${letter.home}/inbox` }
  return asChatBody(format, asBlocks(letter, most), (kept, cut) =>
    cut ? [...kept, { type: 'paragraph', spans: [rest] }] : kept,
  )
}

export function asWebhookBody(format: AlertWebhook['format'], letter: Letter): string {
  if (format !== 'standard') return asChatMessage(format, letter)
  const { test, at, workspace, title, groups } = letter
  const type = test ? 'alerts.test' : 'alerts.raised'
  return JSON.stringify({ type, timestamp: at, data: { workspace: workspace.slug, title, groups } })
}
