import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/server'
import { expect, onTestFinished, test, vi } from 'vitest'
import { serveMcp } from '@/test/mcp'
import { createToolServer } from '@/test/mcp-tools'
import { causeOf, createMcpSession } from './mcp'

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

test.for([401, 404, 500])('names status %i, and does not quote the page', async (status) => {
  const { url } = await serveMcp(async () => new Response('private', { status }))
  const session = createMcpSession({ url }, never)
  onTestFinished(session.close)
  expect(await session.open().catch(causeOf)).toBe(`HTTP ${status}`)
})
