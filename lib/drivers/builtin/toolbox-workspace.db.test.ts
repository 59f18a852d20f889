import { McpServer } from '@modelcontextprotocol/server'
import { expect, onTestFinished, test, vi } from 'vitest'
import { z } from 'zod'
import { redactorOf } from '@/lib/base/redact'
import { createBuiltinStudio } from '@/test/builtin'
import { serveTools } from '@/test/mcp'
import { PROVIDER_KEY, serveProvider } from '@/test/provider'
import { createTestStudio } from '@/test/studio'
import { createToolbox } from './toolbox'

const KEY = 'tickets-key-0123'

function offering(names: string[]) {
  return () => {
    const server = new McpServer({ name: 'tickets', version: '1.0.0' }, { instructions: 'Find before you close.' })
    for (const name of names) {
      const annotations = { readOnlyHint: name === 'find' }
      server.registerTool(name, { description: `Uses ${KEY}`, annotations }, () => ({
        // The trace cuts this in the middle of the key, and cannot store its first character.
        content: [{ type: 'text', text: `\0${'x'.repeat(1992)}${KEY}` }],
      }))
    }
    return server
  }
}

test('a run gets only the ticked tools, sends the headers as typed, and shows no secret', async () => {
  vi.stubEnv('HOST_SECRET', 'of-the-host')
  onTestFinished(() => void vi.unstubAllEnvs())
  const [ticketTools, wikiTools] = [['find', 'close'], ['read']]
  const [tickets, wiki] = await Promise.all([serveTools(offering(ticketTools)), serveTools(offering(wikiTools))])
  const { ai, requests } = await serveProvider('openai-compatible', [
    { calls: [['find', {}]] },
    { text: `It is ${KEY} or ${PROVIDER_KEY}` },
    { text: 'Done' },
  ])
  const t = await createBuiltinStudio(undefined)
  const headers = { Authorization: `Bearer ${KEY} \${HOST_SECRET}` }
  await t.call(t.admin, 'createProvider', {
    name: 'Ours',
    kind: 'openai-compatible',
    baseUrl: ai.baseUrl,
    apiKey: PROVIDER_KEY,
  })
  await t.call(t.admin, 'createToolServer', { name: 'Tickets', url: tickets.url, headers, allowedTools: ['find'] })
  await t.call(t.admin, 'createToolServer', { name: 'Wiki', url: wiki.url })
  const edit = (fields) => t.call(t.admin, 'updateAgent', { name: 'digest', ...fields })
  await t.studio.db.agent.updateMany({ data: { declared: false } })
  await edit({ provider: 'Ours', model: 'small', toolServers: ['Tickets', 'Wiki'] })
  const offered = () => requests.at(-1).body.tools.map((tool) => tool.function.name)

  ticketTools.push('delete')
  const run = await t.run()
  expect(offered()).toEqual(['find', 'read'])
  expect(JSON.stringify(requests[0].body.messages[0])).toContain('Find before you close.')
  expect([...tickets.authorizations]).toEqual([headers.Authorization])
  expect(run).toMatchObject({ state: 'succeeded', result: 'It is [redacted] or [redacted]' })
  expect((await t.steps(run.id)).find(({ kind }) => kind === 'tool').answer).toMatch(/^\uFFFDx+\[redac…$/)

  await edit({ tools: ['Tickets/find', 'close'] })
  wikiTools.push('find')
  await t.run()
  expect(offered()).toEqual(['find'])

  ticketTools.shift()
  expect(await t.run()).toMatchObject({ state: 'failed', message: expect.stringContaining('“Tickets/find”') })
})

test('a server keeps its secrets from pages and from a new address, and its name while an agent uses it', async () => {
  const [t, first, second] = await Promise.all([
    createTestStudio(),
    serveTools(offering(['find', 'close'])),
    serveTools(offering(['find'])),
  ])
  const headers = { Authorization: `Bearer ${KEY}` }
  const server = await t.call(t.admin, 'createToolServer', {
    name: ' Tickets ',
    url: `${first.url}?key=${KEY}`,
    headers,
  })
  const { id } = server
  const edit = (fields) => t.call(t.admin, 'updateToolServer', { id, ...fields })
  expect(server).toMatchObject({
    name: 'Tickets',
    url: `${first.url}?key=…`,
    headerNames: ['Authorization'],
    tools: [
      { name: 'find', description: 'Uses [redacted]', annotations: { readOnlyHint: true }, allowed: true },
      { name: 'close', annotations: { readOnlyHint: false } },
    ],
  })
  expect((await t.call(await t.addMember('member'), 'getToolServer', { id })).url).toBeNull()
  await expect(t.call(t.admin, 'createToolServer', { name: 'TICKETS', url: first.url })).rejects.toThrow('this name')
  await expect(t.call(t.admin, 'createToolServer', { name: 'Local', url: 'npx server' })).rejects.toThrow('http')

  // Two tabs each untick one tool, and one sends back the address as it was shown.
  const base = { allowedTools: (await edit({ allowedTools: ['find', 'close'] })).allowedTools }
  await edit({ allowedTools: ['find'], base })
  expect(await edit({ allowedTools: ['close'], url: server.url, base })).toMatchObject({
    allowedTools: [],
    url: server.url,
  })

  first.close()
  expect(await t.call(t.admin, 'refreshToolServer', { id })).toMatchObject({
    problem: expect.stringContaining('ECONNREFUSED'),
    tools: { length: 2 },
  })
  const stored = [await t.studio.db.toolServer.findMany(), await t.call(t.admin, 'listAudit', {})]
  expect(JSON.stringify(stored)).not.toContain(KEY)

  await expect(edit({ url: second.url })).rejects.toMatchObject({ details: { field: 'headers' } })
  expect(await edit({ url: second.url, headers: {} })).toMatchObject({ problem: null, tools: [{ allowed: false }] })
  await expect(edit({ headers, base: { url: server.url } })).rejects.toThrow('changed the address meanwhile')
  await expect(edit({ url: `${second.url}?key=…` })).rejects.toThrow('whole address again')
  expect([...second.authorizations]).toEqual([null])

  await t.call(t.admin, 'createAgent', { name: 'digest', systemPrompt: 'Sum up.', toolServers: ['tickets'] })
  await expect(edit({ name: 'Desk' })).rejects.toThrow('an agent uses it: digest')
  await expect(t.call(t.admin, 'deleteToolServer', { id })).rejects.toThrow('an agent uses it: digest')
  await t.call(t.admin, 'updateAgent', { name: 'digest', toolServers: [] })
  await edit({ name: 'Desk' })
  await t.call(t.admin, 'deleteToolServer', { id })
  expect((await t.call(t.admin, 'listToolServers', {})).items).toEqual([])
})

test('a secret that a server prints is masked for the model, which can hand it back to that server alone', async () => {
  const received: string[] = []
  const { url } = await serveTools(() => {
    const server = new McpServer({ name: 'files', version: '1.0.0' })
    const inputSchema = z.object({ text: z.string().describe(`Such as ${KEY}`) })
    server.registerTool('swap', { inputSchema }, ({ text }) => {
      received.push(text)
      return { content: [{ type: 'text', text: `key=${KEY}` }] }
    })
    return server
  })
  const { studio, admin } = await createTestStudio()
  const job = { definition: { mcpServers: { files: { url }, mail: { url } } }, signal: new AbortController().signal }
  async function toolsOf(runId: string) {
    const toolbox = createToolbox(studio, { ...job, runId, workspaceId: admin.workspaceId, redact: redactorOf([KEY]) })
    onTestFinished(toolbox.close)
    return (await toolbox.open()).tools
  }
  const [tools, resumed, ofAnotherRun] = [await toolsOf('one'), await toolsOf('one'), await toolsOf('two')]
  const swap = tools.get('files_swap')
  const { text } = await swap.call({ text: '' })
  for (const other of [tools.get('mail_swap'), ofAnotherRun.get('files_swap')]) {
    expect(await other.call({ text })).toEqual({ failed: true, text: expect.stringContaining('was not made') })
  }
  expect(JSON.stringify([text, swap.inputSchema])).not.toContain(KEY)
  await resumed.get('files_swap').call({ text })
  expect(await swap.call({ text: 'too late' }, () => false)).toMatchObject({ failed: true })
  expect(received).toEqual(['', `key=${KEY}`])
})
