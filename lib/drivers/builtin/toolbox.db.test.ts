import { Server } from '@modelcontextprotocol/server'
import { expect, onTestFinished, test, vi } from 'vitest'
import type { McpServer } from '@/lib/subjects/agents/builtin-definition'
import { createBuiltinStudio } from '@/test/builtin'
import { serveTools, TOOL_PROGRAM } from '@/test/mcp'
import { freePort } from '@/test/ports'
import { serveProvider } from '@/test/provider'
import { MAX_TOOL_ANSWER_LENGTH, MAX_TOOL_CALLS } from './conversation'
import { MAX_TOOLS } from './toolbox'

const TOKEN = 'tickets-token-0123'
const TOKEN_REFERENCE = `\${TICKETS_TOKEN}`

function setEnvironment() {
  vi.stubEnv('TICKETS_TOKEN', TOKEN).stubEnv('STUDIO_SECRET', 'not-for-programs')
  onTestFinished(() => void vi.unstubAllEnvs())
}

/** Lists these tools one to a page. */
function paging(names: string[], pageSize = 1) {
  return () => {
    const server = new Server({ name: 'paging', version: '1.0.0' }, { capabilities: { tools: {} } })
    server.setRequestHandler('tools/list', ({ params }) => {
      const from = Number(params?.cursor ?? 0)
      const tools = names
        .slice(from, from + pageSize)
        .map((name) => ({ name, inputSchema: { type: 'object' as const } }))
      return { tools, nextCursor: from + pageSize < names.length ? String(from + pageSize) : undefined }
    })
    server.setRequestHandler('tools/call', ({ params }) => ({
      content: [],
      structuredContent: { called: params.name },
    }))
    return server
  }
}

test('a program gets its own variables only, shows no secret, and ends with the run', async () => {
  setEnvironment()
  const { ai, requests } = await serveProvider('anthropic', [
    { calls: [['environment', {}]] },
    { text: `It is ${TOKEN}` },
  ])
  const t = await createBuiltinStudio(ai, { mcpServers: { local: { ...TOOL_PROGRAM, env: { KEY: TOKEN_REFERENCE } } } })
  const run = await t.run()

  const answer = requests[1]?.body.messages.at(-1) as { content: [{ content: string }] }
  const { pid, env } = JSON.parse(answer.content[0].content)
  expect(env.KEY).toMatch(/^\[redacted:\w+\]$/)
  expect(env).not.toHaveProperty('STUDIO_SECRET')
  expect(env).not.toHaveProperty('TICKETS_TOKEN')
  expect(run).toMatchObject({ state: 'succeeded', result: 'It is [redacted]' })
  expect(JSON.stringify(run)).not.toContain(TOKEN)
  expect(() => process.kill(pid, 0)).toThrow('ESRCH')
})

test('only listed tools are offered or called, and a bad call goes back to the model', async () => {
  setEnvironment()
  const { url, calls, authorizations } = await serveTools()
  const { ai, requests } = await serveProvider('openai-compatible', [
    {
      calls: [
        ['refuse', {}],
        ['constructor', {}],
        ['echo', '{"text":'],
        ['echo', [1]],
        ['echo', { times: 'x' }],
        ['echo', ''],
      ],
    },
    { text: '' },
  ])
  const headers = { Authorization: `Bearer ${TOKEN_REFERENCE}` }
  const t = await createBuiltinStudio(ai, { mcpServers: { tickets: { url, headers, tools: ['echo'] } } })
  const run = await t.run()

  expect(run.state).toBe('succeeded')
  expect((await t.steps(run.id)).slice(1, -1).map(({ status }) => status)).toEqual([
    ...Array(5).fill('failed'),
    'succeeded',
  ])
  expect(requests[0]?.body.tools).toMatchObject([{ function: { name: 'echo' } }])
  expect(requests[1]?.body.messages.filter((message) => (message as { role: string }).role === 'tool')).toHaveLength(6)
  expect(calls).toEqual(['echo'])
  expect([...authorizations]).toEqual([`Bearer ${TOKEN}`])
})

test('every page of tools is offered, under names that providers accept and that do not clash', async () => {
  const [one, two, none] = await Promise.all(
    [paging(['find', 'a.b', 'a_b']), paging(['find']), paging([])].map((each) => serveTools(each)),
  )
  const { ai, requests } = await serveProvider('anthropic', [{ calls: [['a_b', {}]] }, { text: 'Done' }])
  const mcpServers = { one: { url: one?.url ?? '' }, two: { url: two?.url ?? '' }, none: { url: none?.url ?? '' } }
  const t = await createBuiltinStudio(ai, { mcpServers })
  const run = await t.run()

  expect(requests[0]?.body.tools).toMatchObject(['a_b', 'a_b_2', 'one_find', 'two_find'].map((name) => ({ name })))
  expect((await t.steps(run.id))[1]?.answer).toContain('{"called":"a.b"}')
})

test('a long answer is cut for the model and for the page, and a flood of calls is refused', async () => {
  const { url, calls } = await serveTools()
  const { ai, requests } = await serveProvider('openai-compatible', [
    { calls: [['echo', { text: 'word ', times: 200_000 }]] },
    { calls: Array(MAX_TOOL_CALLS).fill(['echo', {}]) },
  ])
  const t = await createBuiltinStudio(ai, { mcpServers: { tools: { url } } })
  const run = await t.run()

  expect(run).toMatchObject({ state: 'failed', reason: 'step_limit' })
  expect((await t.steps(run.id))[1]?.answer).toHaveLength(2000)
  expect(JSON.stringify(requests[1]?.body.messages)).toContain(`${1_000_000 - MAX_TOOL_ANSWER_LENGTH} more characters`)
  expect(calls).toHaveLength(1)
})

test('a server that goes away during a call fails the run, which says that the tool may have acted', async () => {
  const { url, calls, close } = await serveTools()
  const { ai, requests } = await serveProvider('anthropic', [{ calls: [['hang', {}]] }])
  const t = await createBuiltinStudio(ai, { mcpServers: { tickets: { url } } })
  const id = await t.start()
  await expect.poll(() => calls).toEqual(['hang'])
  expect(await t.steps(id)).toMatchObject([{ kind: 'model' }, { tool: 'hang', status: 'running' }])
  close()

  expect(await t.ended(id)).toMatchObject({ state: 'failed', message: expect.stringContaining('may have acted') })
  expect(requests).toHaveLength(1)
})

test.for<[string, () => Promise<McpServer>]>([
  ['ECONNREFUSED', async () => ({ url: `http://127.0.0.1:${await freePort()}/${TOKEN_REFERENCE}` })],
  ['ENOENT', async () => ({ command: `./no-such-program-${TOKEN_REFERENCE}` })],
  ['CONNECTION_CLOSED', async () => ({ command: process.execPath, args: ['-e', 'process.exit(1)'] })],
  ['UNSET_TOKEN is not set', async () => ({ command: `\${UNSET_TOKEN}` })],
  ['no tool “ecko”', async () => ({ url: (await serveTools()).url, tools: ['ecko'] })],
  [
    'offer 129 tools',
    async () => ({ url: (await serveTools(paging([...Array(MAX_TOOLS + 1).keys()].map(String), 50))).url }),
  ],
])('a server that cannot be used fails the run before any model call: %s', async ([cause, server]) => {
  setEnvironment()
  const { ai, requests } = await serveProvider('anthropic', [])
  const run = await (await createBuiltinStudio(ai, { mcpServers: { tickets: await server() } })).run()

  expect(run).toMatchObject({ state: 'failed', reason: 'provider_error', message: expect.stringContaining(cause) })
  expect(run.message).not.toContain(TOKEN)
  expect(requests).toEqual([])
})
