import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { attempt } from 'es-toolkit'
import { z } from 'zod'
import type { ChatFormat } from '@/lib/workflows/notifications/chats'

// Stand-ins for the incoming webhooks of Slack, Teams and Discord, written from each service's reference.

/** What a channel's readers would get from one message. */
interface ChatMessage {
  /** Slack's and Discord's markup, or the text of a card with a line for each element. */
  text: string
  /** The mentions that would notify somebody. */
  pings: string[]
  /** Whether the service would load a preview of a link. */
  unfurls: boolean
}

type Verdict = { status: number; answer: string; message?: ChatMessage }

const TEAMS_MAX_BYTES = 28 * 1024

const slackSchema = z.object({
  text: z.string().min(1),
  unfurl_links: z.boolean().optional(),
  unfurl_media: z.boolean().optional(),
})

function slack(body: unknown): Verdict {
  const { data } = slackSchema.safeParse(body)
  if (!data) return { status: 400, answer: body ? 'no_text' : 'invalid_payload' }
  const text = data.text.slice(0, 40_000)
  const unfurls = data.unfurl_links !== false || data.unfurl_media !== false
  return { status: 200, answer: 'ok', message: { text, pings: text.match(/<[@!#][^>]*>/g) ?? [], unfurls } }
}

const discordSchema = z.object({
  content: z.string().min(1).max(2000),
  flags: z.int().optional(),
  allowed_mentions: z.object({ parse: z.array(z.enum(['roles', 'users', 'everyone'])) }).optional(),
})

function discord(body: unknown): Verdict {
  const { data } = discordSchema.safeParse(body)
  if (!data) return { status: 400, answer: '{"message": "Invalid Form Body", "code": 50035}' }
  const { content: text, flags = 0, allowed_mentions: allowed } = data
  const pings = allowed?.parse.length === 0 ? [] : (text.match(/@everyone|@here|<@[!&]?\d+>/g) ?? [])
  return { status: 200, answer: '{"id": "1"}', message: { text, pings, unfurls: (flags & 4) === 0 } }
}

const textRunSchema = z.strictObject({
  type: z.literal('TextRun'),
  text: z.string(),
  weight: z.literal('Bolder').optional(),
  size: z.enum(['Small', 'Medium', 'Large']).optional(),
  color: z.literal('Accent').optional(),
  fontType: z.literal('Monospace').optional(),
  italic: z.boolean().optional(),
  strikethrough: z.boolean().optional(),
  selectAction: z.strictObject({ type: z.literal('Action.OpenUrl'), url: z.string() }).optional(),
})

const spacing = z.literal('None').optional()

/** Each element, read as its lines of text. */
const elementSchema: z.ZodType<string[]> = z.lazy(() => {
  const items = z.array(elementSchema).transform((elements) => elements.flat())
  const cell = z.strictObject({ type: z.literal('TableCell'), items })
  const row = z.strictObject({ type: z.literal('TableRow'), cells: z.array(cell) })
  return z.union([
    z
      .strictObject({ type: z.literal('RichTextBlock'), inlines: z.array(textRunSchema).min(1), spacing })
      .transform(({ inlines }) => [inlines.map(({ text }) => text).join('')]),
    z
      .strictObject({ type: z.literal('Container'), style: z.literal('emphasis'), items, spacing })
      .transform((container) => container.items),
    z
      .strictObject({ type: z.literal('Table'), columns: z.array(z.object({})), rows: z.array(row), spacing })
      .transform(({ rows }) => rows.map(({ cells }) => cells.map((each) => each.items.join(' ')).join(' | '))),
  ])
})

const teamsSchema = z.object({
  type: z.literal('message'),
  attachments: z.tuple([
    z.object({
      contentType: z.literal('application/vnd.microsoft.card.adaptive'),
      content: z.object({ type: z.literal('AdaptiveCard'), version: z.literal('1.5'), body: z.array(elementSchema) }),
    }),
  ]),
})

/** A real workflow answers 202 and then fails unseen. This refuses at once, so that a test can see it. */
function teams(body: unknown): Verdict {
  if (Buffer.byteLength(JSON.stringify(body ?? null)) > TEAMS_MAX_BYTES) return { status: 413, answer: 'Too large' }
  const { data } = teamsSchema.safeParse(body)
  if (!data) return { status: 400, answer: 'The body is not a message with an Adaptive Card' }
  const text = data.attachments[0].content.body.flat().join('\n')
  return { status: 202, answer: '', message: { text, pings: text.match(/<at>/gi) ?? [], unfurls: false } }
}

const SERVICES = {
  slack: { judge: slack, path: '/services/T0/B0/secret', intervalMs: 1000 },
  teams: { judge: teams, path: '/workflows/0/triggers/manual/paths/invoke?sig=secret', intervalMs: 250 },
  discord: { judge: discord, path: '/api/webhooks/1/secret', intervalMs: 2000 },
}

/** How the service would answer this body. */
export function judgeChatBody(format: ChatFormat, body: string): Verdict {
  return SERVICES[format].judge(attempt(() => JSON.parse(body))[1])
}

export interface Chat {
  /** The address to give a webhook of this format. */
  url: string
  messages: ChatMessage[]
  /** The statuses with which it has refused requests. */
  refused: number[]
  /** Makes it answer 404, as when its webhook has been removed. */
  revoked: boolean
  close(): Promise<void>
}

/** One channel's webhook on loopback. Given a clock, it also refuses messages that come faster than the service allows. */
export async function startChat(format: ChatFormat, clock?: { now(): Date }): Promise<Chat> {
  const { path, intervalMs } = SERVICES[format]
  let lastAt = Number.NEGATIVE_INFINITY

  function answer(method: string | undefined, url: string, body: string): Verdict {
    if (chat.revoked || method !== 'POST' || !url.startsWith(path)) return { status: 404, answer: 'no_service' }
    const now = clock?.now().getTime() ?? Number.NaN
    if (now - lastAt < intervalMs) return { status: 429, answer: 'rate_limited' }
    lastAt = now
    return judgeChatBody(format, body)
  }

  const server = createServer(async (request, response) => {
    const verdict = answer(request.method, request.url ?? '', await text(request))
    if (verdict.message) chat.messages.push(verdict.message)
    else chat.refused.push(verdict.status)
    response.writeHead(verdict.status, verdict.status === 429 ? { 'retry-after': '1' } : {}).end(verdict.answer)
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const chat: Chat = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`,
    messages: [],
    refused: [],
    revoked: false,
    close: async () => void (await once(server.close(), 'close')),
  }
  return chat
}
