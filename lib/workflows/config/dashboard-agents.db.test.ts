import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { createTestStudio } from '@/test/studio'
import { applyAtStart } from './at-start'
import { readConfig } from './read'

async function setUp() {
  const t = await createTestStudio()
  const call = (name, input) => t.call(t.admin, name, input)
  await call('createProvider', { name: 'Local', kind: 'openai-compatible', baseUrl: 'http://127.0.0.1:9' })
  return {
    t,
    call,
    apply: (agents: object[]) => call('applyConfig', { yaml: JSON.stringify({ agents }), allowRemovals: true }),
    startWith: (agents: object[]) =>
      applyAtStart(t.studio, readConfig(JSON.stringify({ agents }), { now: t.studio.clock.now(), env: {} })),
    definition: async (name: string) => (await call('getAgentDefinition', { name })).definition,
  }
}

test('a file leaves the dashboard’s agents alone until it takes one over, and the dashboard leaves the file’s', async () => {
  const { call, apply, startWith, definition } = await setUp()
  const declared = { name: 'declared', systemPrompt: 'One.', mcpServers: { shell: { command: 'true' } } }
  await startWith([declared])
  await call('createAgent', { name: 'Own', systemPrompt: 'Mine.' })
  await startWith([declared])
  await apply([declared])
  expect(await call('getAgent', { name: 'own' })).toMatchObject({ schedulable: true, declared: false })
  await expect(apply([declared, { name: 'own' }])).rejects.toThrow('“own” is a built-in agent that is edited')

  const fromFile = { key: 'agents.errors.fromFile' }
  await expect(call('updateAgent', { name: 'declared', systemPrompt: 'Two.' })).rejects.toMatchObject(fromFile)
  await expect(call('retireAgent', { name: 'declared' })).rejects.toMatchObject(fromFile)
  await expect(call('createAgent', { ...declared, name: 'copy' })).rejects.toThrow('mcpServers')
  await expect(call('updateAgent', { ...declared, name: 'own' })).rejects.toThrow('mcpServers')
  await expect(call('createAgent', { name: 'copy', systemPrompt: 'One.', toolServers: ['shell'] })).rejects.toThrow(
    'no tool server named “shell”',
  )

  const { warnings } = await apply([{ name: 'own', systemPrompt: 'The file’s.' }])
  expect(warnings).toMatchObject([{ message: expect.stringContaining('takes it over') }])
  expect((await call('listPromptVersions', { name: 'own' })).items).toMatchObject([
    { version: 2, via: 'file' },
    { version: 1 },
  ])

  // That apply removed the other agent. It comes back without its command, and a restart does not take it again.
  await call('restoreAgent', { name: 'declared' })
  await call('updateAgent', { name: 'declared', systemPrompt: 'Two.' })
  await startWith([declared])
  expect(await definition('declared')).toMatchObject({ systemPrompt: 'Two.', promptVersion: 2, toolServers: [] })
})

test('a file sets a provider and limits, is exported as it was written, and cannot name what is missing', async () => {
  const { call, apply, startWith, definition } = await setUp()
  const fields = { model: 'big', fallback: { provider: 'Local', model: 'small' }, maxOutputTokens: 900 }
  const entry = { name: 'digest', systemPrompt: 'One.', provider: 'local', ...fields, reasoningEffort: 'low' }
  await apply([entry])
  expect((await apply([entry])).changes).toEqual([])
  expect(parse((await call('exportConfig', {})).yaml).agents).toEqual([{ ...entry, provider: 'Local' }])

  const missing = { ...entry, toolServers: ['tickets'] }
  await expect(apply([missing])).rejects.toThrow('no tool server named “tickets”')
  await startWith([missing])
  expect(await definition('digest')).toMatchObject({ toolServers: ['tickets'], promptVersion: 1 })
})
