import { SECOND } from '@/lib/base/time'
import type { AlertWebhook } from '@/lib/db/client'
import { toCardBody } from '@/lib/markdown/adaptive-card'
import type { Block } from '@/lib/markdown/blocks'
import { fitBlocks } from '@/lib/markdown/cut'
import { toDiscord } from '@/lib/markdown/discord'
import { toSlack } from '@/lib/markdown/slack'

export type ChatFormat = Exclude<AlertWebhook['format'], 'standard'>

interface Chat {
  /** The most that a message may measure. */
  limit: number
  /** The time between two results that keeps to the service's rate. */
  intervalMs: number
  measure(blocks: Block[]): number
  body(blocks: Block[]): object
}

const DISCORD_SUPPRESS_EMBEDS = 1 << 2

function teamsBody(blocks: Block[]): object {
  const content = {
    $schema: 'http://adaptivecards.io/schemas/adaptive-card.json',
    type: 'AdaptiveCard',
    version: '1.5',
    msteams: { width: 'Full' },
    body: toCardBody(blocks),
  }
  const contentType = 'application/vnd.microsoft.card.adaptive'
  return { type: 'message', attachments: [{ contentType, contentUrl: null, content }] }
}

export const CHATS: Record<ChatFormat, Chat> = {
  slack: {
    // Slack asks for no more, and splits a longer text into several messages.
    limit: 4000,
    intervalMs: SECOND,
    measure: (blocks) => toSlack(blocks).length,
    body: (blocks) => ({ text: toSlack(blocks), unfurl_links: false, unfurl_media: false }),
  },
  teams: {
    // Teams refuses about 28 KB, counted after a workflow has added its own parts. It accepts that request all the same.
    limit: 20_000,
    intervalMs: SECOND,
    measure: (blocks) => Buffer.byteLength(JSON.stringify(teamsBody(blocks))),
    body: teamsBody,
  },
  discord: {
    limit: 2000,
    intervalMs: 2 * SECOND,
    measure: (blocks) => toDiscord(blocks).length,
    body: (blocks) => ({ content: toDiscord(blocks), allowed_mentions: { parse: [] }, flags: DISCORD_SUPPRESS_EMBEDS }),
  },
}

/** The request's body. `frame` adds what must be there however much of the content is cut. */
export function asChatBody(
  format: ChatFormat,
  content: Block[],
  frame: (kept: Block[], cut: boolean) => Block[],
): string {
  const { limit, measure, body } = CHATS[format]
  const { kept, cut } = fitBlocks(content, limit, (...part) => measure(frame(...part)))
  return JSON.stringify(body(frame(kept, cut)))
}
