// The agent that every contender starts, in a process of its own. It notes when each job first arrives.
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Behaviour } from './stand-in'

const { hangs, jobMs }: Behaviour = JSON.parse(process.argv[2] ?? '{}')
const startedAt = new Map<string, number>()
let arrivals: number[] = []

const server = createServer({ keepAliveTimeout: 300_000 }, (request, response) => {
  const chunks: Buffer[] = []
  request.on('data', (chunk: Buffer) => chunks.push(chunk))
  request.on('end', () => {
    const now = Date.now()
    if (request.method === 'GET') return void response.end()
    const { id, params } = JSON.parse(Buffer.concat(chunks).toString())
    // Anything else is an alert, for which this also stands in as a webhook.
    if (!params) return void response.end()
    if (hangs && params.agent_slug.endsWith('9')) return
    if (params.action === 'job.start') {
      arrivals.push(now)
      if (jobMs) startedAt.set(params.job_id, now)
    }
    const running = now < (startedAt.get(params.job_id) ?? 0) + (jobMs ?? 0)
    if (!running) startedAt.delete(params.job_id)
    const job = { id: params.job_id, status: running ? 'in_progress' : 'completed' }
    response.end(JSON.stringify({ jsonrpc: '2.0', id, result: { status: 'ok', effects: [], job_state: { job } } }))
  })
})

server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }, () =>
  process.send?.((server.address() as AddressInfo).port),
)
process.on('message', (question: 'count' | 'take') => {
  process.send?.(question === 'count' ? arrivals.length : arrivals)
  if (question === 'take') arrivals = []
})
process.on('disconnect', () => process.exit())
