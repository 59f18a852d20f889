import { escape as escapeHtml, pick } from 'es-toolkit'
import type { Locale } from '@/lib/base/locale'
import { say, sayTime } from '@/lib/base/phrase'
import type { AlertWebhook, Run } from '@/lib/db/client'
import type { Block } from '@/lib/markdown/blocks'
import { fitBlocks } from '@/lib/markdown/cut'
import { type Styles, toHtml } from '@/lib/markdown/html'
import { parseMarkdown } from '@/lib/markdown/parse'
import { toPlainText } from '@/lib/markdown/text'
import { asChatBody } from '../chats'

/** Any result fits in this, unless it is a table of thousands of cells. */
const MAX_EMAIL_HTML_LENGTH = 1_000_000

const CELL = 'border:1px solid #d5d8df;padding:6px 10px;vertical-align:top'
const MONOSPACE = 'font-family:Menlo,Consolas,monospace;font-size:13px;background:#f3f4f6;border-radius:4px'
const BODY = 'font-family:system-ui,Segoe UI,Arial,sans-serif;font-size:15px;line-height:1.5;color:#191b22'
const MUTED = 'font-size:13px;color:#5b606e'

const STYLES: Styles = {
  p: 'margin:12px 0',
  h3: 'font-size:18px;margin:22px 0 8px',
  h4: 'font-size:16px;margin:18px 0 6px',
  h5: 'font-size:15px;margin:16px 0 4px',
  pre: `${MONOSPACE};padding:12px;white-space:pre-wrap`,
  code: `${MONOSPACE};padding:1px 4px`,
  blockquote: 'margin:12px 0;padding-left:12px;border-left:3px solid #d5d8df',
  ul: 'margin:8px 0;padding-left:24px',
  ol: 'margin:8px 0;padding-left:24px',
  hr: 'border:0;border-top:1px solid #d5d8df;margin:20px 0',
  table: 'border-collapse:collapse;margin:12px 0;font-size:14px',
  th: `${CELL};background:#f3f4f6`,
  td: CELL,
  a: 'color:#3d4ac7',
}

type RunFacts =
  'scheduleId' | 'missionId' | 'origin' | 'result' | 'nothingNew' | 'scheduledFor' | 'dueAt' | 'finishedAt'

/** A run's result, ready for any channel. */
export interface ResultMessage extends Pick<Run, RunFacts> {
  runId: string
  /** The schedule's name, or else the agent's. */
  title: string
  agent: string
  workspace: { slug: string; name: string }
  timezone: string
  locale: Locale
  /** The run's page. */
  link: string
  /** When its delivery was recorded. */
  at: Date
}

function paragraph(text: string, url?: string): Block {
  return { type: 'paragraph', spans: [{ text, url }] }
}

function contentOf({ result, nothingNew, locale }: ResultMessage): Block[] {
  const blocks = parseMarkdown(result ?? '')
  return blocks.length > 0 ? blocks : [paragraph(say(locale, `results.message.${nothingNew ? 'nothingNew' : 'empty'}`))]
}

function timeOf({ locale, scheduledFor, dueAt, timezone }: ResultMessage): string {
  return sayTime(locale, scheduledFor ?? dueAt, timezone)
}

function linkToWhole({ locale, link }: ResultMessage): Block {
  return paragraph(say(locale, 'results.message.cut'), link)
}

export function asResultEmail(message: ResultMessage): { subject: string; text: string; html: string } {
  const { locale, title, link, workspace, scheduledFor, dueAt, timezone } = message
  const { kept, cut } = fitBlocks(contentOf(message), MAX_EMAIL_HTML_LENGTH, (some) => toHtml(some, STYLES).length)
  const content = cut ? [...kept, linkToWhole(message)] : kept
  const open = say(locale, 'results.message.open')
  const footer = say(locale, 'results.message.footer', { workspace: workspace.name })
  // The date keeps mail programs from folding every day's result into one thread.
  const day = (scheduledFor ?? dueAt).toLocaleDateString(locale, { dateStyle: 'medium', timeZone: timezone })
  const html = [
    `<!doctype html><html lang="${locale}"><head><meta charset="utf-8">`,
    `<meta name="viewport" content="width=device-width,initial-scale=1"><title>${escapeHtml(title)}</title></head>`,
    `<body style="margin:0;background:#ffffff"><div style="${BODY};max-width:680px;padding:20px;overflow-wrap:break-word">`,
    `<h1 style="font-size:22px;line-height:1.3;margin:0">${escapeHtml(title)}</h1>`,
    `<p style="${MUTED};margin:4px 0 16px">${escapeHtml(timeOf(message))} · `,
    `<a href="${escapeHtml(link)}" style="${STYLES.a}">${escapeHtml(open)}</a></p>`,
    toHtml(content, STYLES),
    `<hr style="${STYLES.hr}"><p style="${MUTED}">${escapeHtml(footer)}</p></div></body></html>`,
  ]
  return {
    subject: `${title} – ${day}`,
    text: `${title}\n${timeOf(message)}\n\n${toPlainText(content)}\n\n-- \n${toPlainText([paragraph(open, link)])}\n${footer}\n`,
    html: html.join(''),
  }
}

export function asResultBody(format: AlertWebhook['format'], message: ResultMessage): string {
  const { title, link, workspace, result, at } = message
  if (format === 'standard') {
    const ids = pick(message, ['runId', 'scheduleId', 'missionId', 'agent'])
    const facts = pick(message, ['title', 'link', 'origin', 'scheduledFor', 'finishedAt', 'nothingNew'])
    const data = { workspace: workspace.slug, ...ids, ...facts, result: result ?? '' }
    return JSON.stringify({ type: 'run.result', timestamp: at, data })
  }
  const heading: Block = {
    type: 'paragraph',
    spans: [{ text: title, url: link, bold: true }, { text: ` · ${timeOf(message)}` }],
  }
  return asChatBody(format, contentOf(message), (kept, cut) => [
    heading,
    ...kept,
    ...(cut ? [linkToWhole(message)] : []),
  ])
}
