// An AI provider and an MCP server that answer at once, in a process of their own. They time each run's steps.
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

export interface StepFigures {
  /** For each step but a run's first, the time from the last answer to Studio's next request. */
  gapsMs: number[]
  finishedRuns: number
  mostAtOnce: number
  connections: number
}

interface Body {
  id?: number | string
  method?: string
  params?: { protocolVersion?: string; arguments?: { run: number } }
  messages?: { role: string; content: unknown }[]
}

const TOOL_CALLS = 3
const TOOL = { name: 'list_tickets', inputSchema: { type: 'object', properties: { run: { type: 'number' } } } }
const TICKETS = 'Ticket 4711: the export is slow on Mondays.\n'.repeat(20)

const figures: StepFigures = { gapsMs: [], finishedRuns: 0, mostAtOnce: 0, connections: 0 }
const answeredAt = new Map<number, number>()

function noteStep(run: number): void {
  const now = performance.now()
  const last = answeredAt.get(run)
  if (last !== undefined) figures.gapsMs.push(now - last)
  answeredAt.set(run, now)
  figures.mostAtOnce = Math.max(figures.mostAtOnce, answeredAt.size)
}

function answerAsModel({ messages = [] }: Body, response: ServerResponse): void {
  const run = Number(JSON.stringify(messages).match(/Digest (\d+)/)?.[1])
  const calls = messages.filter(({ role }) => role === 'tool').length
  const done = calls === TOOL_CALLS
  const call = { index: 0, id: `call_${calls}`, function: { name: TOOL.name, arguments: JSON.stringify({ run }) } }
  const events = [
    { choices: [{ index: 0, delta: done ? { content: `# Digest\n${TICKETS}` } : { tool_calls: [call] } }] },
    { choices: [{ index: 0, delta: {}, finish_reason: done ? 'stop' : 'tool_calls' }] },
    { choices: [], usage: { prompt_tokens: 500, completion_tokens: 50 } },
  ]
  noteStep(run)
  if (done && answeredAt.delete(run)) figures.finishedRuns++
  response.setHeader('content-type', 'text/event-stream')
  response.end(`${events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')}data: [DONE]\n\n`)
}

function answerAsToolServer({ id, method = '', params }: Body, response: ServerResponse): void {
  if (id === undefined) return void response.writeHead(202).end()
  if (params?.arguments) noteStep(params.arguments.run)
  const serverInfo = { name: 'stand-in', version: '1.0.0' }
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
    'tools/list': { tools: [TOOL] },
    'tools/call': { content: [{ type: 'text', text: TICKETS }] },
  }[method]
  const answer = result ? { result } : { error: { code: -32601, message: 'Method not found' } }
  response.setHeader('content-type', 'application/json')
  response.end(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
}

const server = createServer({ keepAliveTimeout: 300_000 }, async (request, response) => {
  if (request.method !== 'POST') return void response.writeHead(405).end()
  const answer = request.url === '/mcp' ? answerAsToolServer : answerAsModel
  answer((await json(request)) as Body, response)
})

server.on('connection', () => figures.connections++)
server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }, () =>
  process.send?.((server.address() as AddressInfo).port),
)
process.on('message', () => process.send?.(figures))
process.on('disconnect', () => process.exit())
