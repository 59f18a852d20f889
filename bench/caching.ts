import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { range, round } from 'es-toolkit'
import { countTokens } from 'gpt-tokenizer'
import { createCache } from '@/examples/stand-in-provider/anthropic-cache'
import { startStandIn } from '@/examples/stand-in-provider/server'
import type { RunView } from '@/lib/subjects/runs/schemas'
import { isFinal } from '@/lib/subjects/runs/states'
import { startStudioProcess } from '@/test/process'
import { createRest, type Rest } from '@/test/rest'
import { install } from './installation'

const STEPS = 10
const MODEL = 'claude-sonnet-4-5'
/** That model's published dollars per million tokens, so that the bill is worked out apart from Studio. */
const PRICE = { input: 3, cached: 0.3, written: 3.75, output: 15 }
const OUTPUT_TOKENS = { call: 100, answer: 600 }

const TOOLS = range(20).map((number) => ({
  name: `search_queue_${number}`,
  description: `Searches the tickets of support queue ${number}, newest first. Each has its title, state and owner.`,
  inputSchema: {
    type: 'object',
    properties: {
      query: { type: 'string', description: 'Words that the title or the text must hold' },
      state: { type: 'string', enum: ['open', 'waiting', 'closed'], description: 'Only tickets in this state' },
      limit: { type: 'integer', description: 'The most tickets to return' },
    },
  },
}))
const TICKETS = range(30)
  .map((number) => `Ticket ${4700 + number}: the export is slow on Mondays. Open, with the platform team.`)
  .join('\n')

interface Call {
  id?: number | string
  method?: string
  params?: { protocolVersion?: string }
}

/** Prints the bill of one run with Studio's cache markers turned off, of one with them, and of the run after that. */
export async function measureCaching(): Promise<void> {
  const count = createCache(countTokens)
  let billed = 0
  const provider = await startStandIn({
    kind: 'anthropic',
    reply({ body }) {
      const { input, cached, written } = count(body)
      const step = (body.messages.length + 1) / 2
      const output = step < STEPS ? OUTPUT_TOKENS.call : OUTPUT_TOKENS.answer
      const plain = input - cached - written
      billed += (plain * PRICE.input + cached * PRICE.cached + written * PRICE.written + output * PRICE.output) / 1e6
      const usage: [number, number, number, number] = [input, output, cached, written]
      return step < STEPS ? { calls: [[`search_queue_${step}`, { query: 'export' }]], usage } : { text: 'Done', usage }
    },
  })
  const tools = createServer(async (request, response) => {
    const call = request.method === 'POST' ? ((await json(request)) as Call) : undefined
    if (call?.id === undefined) return void response.writeHead(call ? 202 : 405).end()
    response.setHeader('content-type', 'application/json')
    response.end(JSON.stringify({ jsonrpc: '2.0', id: call.id, ...answerTo(call) }))
  })
  await once(tools.listen(0, '127.0.0.1'), 'listening')
  const { place, keys, remove } = await install('embedded', { STUDIO_MAX_ACTIONS_PER_MINUTE: '1000' })
  const studio = await startStudioProcess(place)
  try {
    const rest = createRest(studio.url, keys.apiKey)
    const url = `http://127.0.0.1:${(tools.address() as AddressInfo).port}/mcp`
    await rest('POST /api/tool-servers', { name: 'tickets', url })
    for (const [name, options] of Object.entries({ uncached: { cache_control: null }, cached: {} })) {
      await rest('POST /api/providers', { name, kind: 'anthropic', baseUrl: provider.baseUrl, apiKey: 'none', options })
      const systemPrompt = 'You write a digest of the open tickets.'
      await rest('POST /api/agents', { name, systemPrompt, provider: name, model: MODEL, toolServers: ['tickets'] })
    }
    const rows = []
    for (const [week, agent] of ['uncached', 'cached', 'cached'].entries()) {
      billed = 0
      const { state, tokens, cost } = await runToEnd(rest, agent, `Sum up week ${week + 1}.`)
      rows.push({ agent, state, tokens, billed: round(billed, 8), costInStudio: cost })
    }
    const uncached = rows[0]?.billed ?? Number.NaN
    console.log(`\nRuns of ${STEPS} steps with ${TOOLS.length} tools, in dollars. Goal: a share of 0.5 or less`)
    console.table(rows.map((row) => ({ ...row, share: round(row.billed / uncached, 3) })))
  } finally {
    await studio.stop()
    await remove()
    provider.close()
    tools.close().closeAllConnections()
  }
}

function answerTo({ method = '', params }: Call): object {
  const serverInfo = { name: 'stand-in', version: '1.0.0' }
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
    'tools/list': { tools: TOOLS },
    'tools/call': { content: [{ type: 'text', text: TICKETS }] },
  }[method]
  return result ? { result } : { error: { code: -32601, message: 'Method not found' } }
}

async function runToEnd(rest: Rest, agent: string, taskPrompt: string): Promise<RunView> {
  const { runId } = await rest<'executeAgent'>(`POST /api/agents/${agent}/execute`, { input: { taskPrompt } })
  for (;;) {
    const run = await rest<'getRun'>(`GET /api/runs/${runId}`)
    if (isFinal(run.state)) return run
    await sleep(200)
  }
}
