import { createRequire } from 'node:module'
import {
  createMcpHandler,
  McpServer,
  Server,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server'
import { expect, onTestFinished, test, vi } from 'vitest'
import { z } from 'zod'
import type { Clock } from '@/lib/base/clock'
import { serveMcp, serveTools } from '@/test/mcp'
import { createToolServer } from '@/test/mcp-tools'
import { annotationsOf, causeOf, createMcpSession } from './mcp'
import { withPatience } from './patience'

const never = new AbortController().signal

async function olderServer() {
  const onsessionclosed = vi.fn()
  const transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => 'one', onsessionclosed })
  await createToolServer().connect(transport)
  return { transport, onsessionclosed }
}

test('works with a server that keeps sessions, and ends its session', async () => {
  const { transport, onsessionclosed } = await olderServer()
  const { url } = await serveMcp((request) => transport.handleRequest(request))
  const session = createMcpSession({ url }, never)

  const [echo] = (await session.open()).tools
  expect(await session.call(echo, { text: 'Hello' })).toEqual({ text: 'Hello', failed: false })
  await session.close()
  expect(onsessionclosed).toHaveBeenCalledWith('one')
})

test('a call that may no longer be made once its connection is open is not sent', async () => {
  const { url, calls } = await serveTools()
  const session = createMcpSession({ url }, never)
  onTestFinished(session.close)
  const tool = { ...(await session.open()).tools[0], annotations: {} }
  let isInTime = true
  const late = session.call(tool, { text: 'Late' }, () => isInTime)
  isInTime = false
  expect(await late).toEqual({ text: expect.stringContaining('was not made'), failed: true })
  expect(await session.call(tool, { text: 'In time' }, () => true)).toMatchObject({ text: 'In time' })
  expect(calls).toHaveLength(1)
})

test.for(['server/discover', 'initialize', 'notifications/initialized', 'tools/list'])(
  'a stop does not wait for a server that is silent on %s',
  async (method) => {
    const { transport } = await olderServer()
    const stop = new AbortController()
    const { url } = await serveMcp(async (request) => {
      if (!(await request.clone().text()).includes(`"${method}"`)) return transport.handleRequest(request)
      stop.abort()
      return new Promise(() => {})
    })
    const session = createMcpSession({ url }, stop.signal)
    onTestFinished(session.close)
    await expect(session.open()).rejects.toThrow()
  },
)

test.for([
  [503, 3, 'echo', [2000, 4000, 8000]],
  [429, 9, 'HTTP 429', [2000, 4000, 8000, 16_000, 30_000]],
  [404, 1, 'HTTP 404', []],
] as const)(
  'a server that answers %i until it has been waited for %i times gives %s',
  async ([status, times, outcome, waits]) => {
    const slept: number[] = []
    const clock = { sleep: async (ms) => void slept.push(ms) } as Clock
    const handler = createMcpHandler(() => createToolServer())
    const { url } = await serveMcp(async (request) =>
      slept.length < times ? new Response('', { status }) : handler.fetch(request),
    )
    const session = withPatience(() => createMcpSession({ url }, never), { clock, signal: never })
    onTestFinished(session.close)
    expect(await session.open().then(({ tools }) => tools[0]?.name, causeOf)).toBe(outcome)
    expect(slept).toEqual(waits)
  },
)

test.for([401, 404, 500])('names status %i, and does not quote the page', async (status) => {
  const { url } = await serveMcp(async () => new Response('private', { status }))
  const session = createMcpSession({ url }, never)
  onTestFinished(session.close)
  expect(await session.open().catch(causeOf)).toBe(`HTTP ${status}`)
})

test('a tool whose output misses its schema has acted, whichever side notices', async () => {
  const outputSchema = z.object({ id: z.int() })
  const answer = { content: [{ type: 'text', text: 'Sent' }], structuredContent: { id: 'seven' } }
  function checking() {
    const server = new McpServer({ name: 'checking', version: '1.0.0' })
    server.registerTool('send', { outputSchema }, () => answer)
    return server
  }
  function careless() {
    const server = new Server({ name: 'careless', version: '1.0.0' }, { capabilities: { tools: {} } })
    const tools = [{ name: 'send', inputSchema: { type: 'object' }, outputSchema: z.toJSONSchema(outputSchema) }]
    server.setRequestHandler('tools/list', () => ({ tools }))
    server.setRequestHandler('tools/call', () => answer)
    return server
  }
  async function send(factory) {
    const session = createMcpSession({ url: (await serveTools(factory)).url }, never)
    onTestFinished(session.close)
    return session.call((await session.open()).tools[0], {})
  }

  expect(await send(careless)).toEqual({ text: 'Sent\n{"id":"seven"}', failed: false })
  expect(await send(checking)).toEqual({ text: expect.stringContaining('The tool ran'), failed: false })
})

test('the reference server’s instructions, hints, links and structured content get through', async () => {
  const program = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js')
  const session = createMcpSession({ command: process.execPath, args: [program, 'stdio'] }, never)
  onTestFinished(session.close)
  const { tools, instructions } = await session.open()
  const tool = (name: string) => tools.find((each) => each.name === name)

  expect(instructions).toContain('Everything')
  // It requires tasks.
  expect(tool('simulate-research-query')).toBeUndefined()
  expect(annotationsOf(tool('get-sum'))).toEqual({ readOnlyHint: true, idempotentHint: true })
  expect(annotationsOf(tool('toggle-simulated-logging'))).toEqual({ readOnlyHint: false, idempotentHint: false })
  expect((await session.call(tool('get-resource-links'), { count: 1 })).text).toMatch(/\n\w+ Resource 1 <demo:\S+>: \w/)
  const weather = await session.call(tool('get-structured-content'), { location: 'Chicago' })
  expect(JSON.parse(weather.text)).toHaveProperty('temperature')
  expect((await session.call(tool('get-tiny-image'), {})).text).toContain('[image]')
})

test.for([
  [{ readOnlyHint: true }, 2],
  [{ idempotentHint: true }, 2],
  [{}, 1],
])('a call whose connection breaks, to a tool marked %o, is sent %i times', async ([annotations, times]) => {
  const handler = createMcpHandler(() => createToolServer())
  const sockets = { listing: new Set(), calls: [] }
  const { url } = await serveMcp(async (request, { incoming: { socket } }) => {
    if (request.headers.get('mcp-method') !== 'tools/call') sockets.listing.add(socket)
    else if (sockets.calls.push(socket) === 1) socket.destroy()
    return handler.fetch(request)
  })
  const session = createMcpSession({ url }, never)
  onTestFinished(session.close)
  const [echo] = (await session.open()).tools

  const answer = await session.call({ ...echo, annotations }, { text: 'Hello' }).catch(causeOf)
  expect(answer).toEqual(times === 2 ? { text: 'Hello', failed: false } : 'UND_ERR_SOCKET')
  expect(sockets.calls).toHaveLength(times)
  expect(sockets.listing.has(sockets.calls.at(-1))).toBe(false)
})
