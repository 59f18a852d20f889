import { setTimeout as sleep } from 'node:timers/promises'
import { attempt } from 'es-toolkit'
import { Hono } from 'hono'
import { streamSSE } from 'hono/streaming'
import type { Ticket } from '../tickets-server'

export const STAND_IN_MODEL = 'stand-in-not-an-ai'

const LABEL = '*Written by the demo’s stand-in model, which is a fixed script and not an AI.*'
const NO_TOOL =
  '[TASK_FAILED] This stand-in can only summarise the example tickets, and needs the tool list_tickets for that. For any other task, add a provider in Settings.'
/** Lines are sent one at a time, so that a run's page shows its result being written. */
const LINE_PAUSE_MS = 60
const CHARACTERS_A_TOKEN = 4

interface ChatRequest {
  messages: { role: string; content: unknown }[]
  tools?: { function: { name: string } }[]
}

/** As much of OpenAI's chat API as Studio calls. It asks for a day's tickets, then writes them up from a template. */
export const standInModel = new Hono()
  .get('/models', (c) => c.json({ object: 'list', data: [{ id: STAND_IN_MODEL, object: 'model' }] }))
  .post('/chat/completions', async (c) => {
    const request = await c.req.json<ChatRequest>()
    const { deltas, finishReason } = replyTo(request)
    const usage = { prompt_tokens: tokensOf(request.messages), completion_tokens: tokensOf(deltas) }
    return streamSSE(c, async (stream) => {
      const send = (choice: object, more?: object): Promise<void> =>
        stream.writeSSE({
          data: JSON.stringify({ model: STAND_IN_MODEL, choices: [{ index: 0, ...choice }], ...more }),
        })
      for (const delta of deltas) {
        await send({ delta })
        await sleep(LINE_PAUSE_MS)
      }
      await send({ delta: {}, finish_reason: finishReason }, { usage })
      await stream.writeSSE({ data: '[DONE]' })
    })
  })

function tokensOf(value: unknown): number {
  return Math.ceil(JSON.stringify(value).length / CHARACTERS_A_TOKEN)
}

function replyTo({ messages, tools = [] }: ChatRequest): { deltas: object[]; finishReason: string } {
  const last = messages.at(-1)
  const name = tools.find((tool) => tool.function.name.endsWith('list_tickets'))?.function.name
  if (name && last?.role === 'user') {
    // The task comes last in the message, so its date wins over those that Studio adds.
    const date = JSON.stringify(last.content)
      .match(/\d{4}-\d\d-\d\d/g)
      ?.at(-1)
    const call = { index: 0, id: 'call_1', type: 'function', function: { name, arguments: JSON.stringify({ date }) } }
    return { deltas: [{ tool_calls: [call] }], finishReason: 'tool_calls' }
  }
  if (last?.role !== 'tool') return { deltas: [{ content: NO_TOOL }], finishReason: 'stop' }
  const [, day] = attempt(() => JSON.parse(String(last.content)))
  const lines = day?.tickets ? writeDigest(day.date, day.tickets) : ['The tickets could not be read.']
  return { deltas: [...lines, '', LABEL].map((line) => ({ content: `${line}\n` })), finishReason: 'stop' }
}

function writeDigest(date: string, tickets: Ticket[]): string[] {
  const open = tickets.filter(({ status }) => status === 'open')
  const urgent = open.filter(({ priority }) => priority === 'high')
  return [
    `## Support tickets of ${date}`,
    '',
    `**${tickets.length} made-up tickets** came in, and **${open.length}** are still open.`,
    '',
    '| Ticket | Subject | Area | Priority | Status |',
    '|---|---|---|---|---|',
    ...tickets.map(
      ({ id, subject, area, priority, status }) => `| ${[id, subject, area, priority, status].join(' | ')} |`,
    ),
    '',
    '### Needs attention',
    '',
    ...(urgent.length > 0 ? urgent.map(({ id, subject }) => `- **${id}**: ${subject}`) : ['Nothing urgent is open.']),
  ]
}
