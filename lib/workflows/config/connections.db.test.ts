import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { resolveModel } from '@/lib/subjects/providers/connection'
import { openEndpoint } from '@/lib/subjects/tool-servers/find'
import { createTestStudio } from '@/test/studio'
import { applyAtStart } from './at-start'
import { readConfig } from './read'

const ref = (name: string) => `\${${name}}`
const HERE = 'http://127.0.0.1:9/v1'
const ELSEWHERE = 'http://127.0.0.1:9/elsewhere'
const provider = { name: 'Local', kind: 'openai-compatible', baseUrl: HERE, apiKey: ref('KEY') }
const server = { name: 'Tickets', url: HERE, headers: { Authorization: `Bearer ${ref('TOKEN')}` } }
const agents = [{ name: 'digest', systemPrompt: 'One.', provider: 'local', model: 'big', toolServers: ['tickets'] }]
const fileWith = (ofProvider = {}, ofServer = {}) =>
  JSON.stringify({ providers: [{ ...provider, ...ofProvider }], toolServers: [{ ...server, ...ofServer }], agents })

test.for([
  [{ baseUrl: `${HERE}?key=${ref('KEY')}` }, {}, 'is an environment reference'],
  [{ options: { user: ref('KEY') } }, {}, 'is an environment reference'],
  [{}, { url: `${HERE}/${ref('KEY')}` }, 'is an environment reference'],
  [{}, { oauthClient: { clientId: ref('KEY') } }, 'is an environment reference'],
  [{}, { url: 'stored' }, 'Write the url itself'],
  [{ apiKey: ref('UNSET') }, {}, 'UNSET is not set'],
  [{ options: { messages: [] } }, {}, 'messages'],
  [{ kind: 'claude' }, {}, 'Use one of: openai'],
  [{}, { headers: { Host: 'a' } }, 'Host'],
  [{}, { headers: 'Authorization' }, '“headers” has text here'],
] as const)('a start refuses a provider with %j, or a tool server with %j', ([ofProvider, ofServer, message]) => {
  const env = { KEY: 'a', TOKEN: 'b' }
  expect(() => readConfig(fileWith(ofProvider, ofServer), { now: new Date(0), env })).toThrow(message)
})

test('a file declares providers and tool servers, and no admin can read or redirect its variables', async () => {
  const t = await createTestStudio()
  const { db, secrets, clock } = t.studio
  const call = (name, input) => t.call(t.admin, name, input)
  const apply = (yaml: string, dryRun = false) => call('applyConfig', { yaml, dryRun })
  const start = (KEY: string, yaml = fileWith()) =>
    applyAtStart(t.studio, readConfig(yaml, { now: clock.now(), env: { KEY, TOKEN: 'secret-token', OTHER: 'other' } }))
  const target = () => resolveModel(t.studio, t.admin.workspaceId, { provider: 'Local', model: 'big' })

  await expect(apply(fileWith())).rejects.toThrow('can read the environment')
  await start('secret-1')
  expect(await target()).toMatchObject({ baseUrl: HERE, apiKey: 'secret-1' })
  expect(openEndpoint(secrets, await db.toolServer.findFirstOrThrow())).toEqual({
    url: HERE,
    headers: { Authorization: 'Bearer secret-token' },
  })
  expect((await call('getAgentDefinition', { name: 'digest' })).definition.toolServers).toEqual(['Tickets'])

  const { yaml } = await call('exportConfig', {})
  expect(parse(yaml)).toMatchObject({
    providers: [{ ...provider, apiKey: 'stored' }],
    toolServers: [{ name: 'Tickets', url: 'stored', headers: 'stored' }],
  })
  for (const same of [yaml, fileWith()]) expect((await apply(same)).changes).toEqual([])

  await expect(apply(fileWith({ apiKey: ref('OTHER') }))).rejects.toThrow('can read the environment')
  await expect(apply(fileWith({ baseUrl: ELSEWHERE }))).rejects.toThrow('can read the environment')
  await expect(apply(fileWith({}, { url: ELSEWHERE }))).rejects.toThrow('can read the environment')
  await expect(apply(fileWith({ baseUrl: ELSEWHERE, apiKey: 'stored' }))).rejects.toThrow('no “apiKey” stored')
  await expect(apply(fileWith({}, { url: ELSEWHERE, headers: 'stored' }))).rejects.toThrow('no “headers” stored')

  const moved = fileWith({ baseUrl: ELSEWHERE, apiKey: 'secret-own', options: { seed: 1 } }, { allowedTools: ['a'] })
  const { changes } = await apply(moved, true)
  expect(changes).toMatchObject([
    { action: 'change', kind: 'provider', fields: [{ to: ELSEWHERE }, { field: 'apiKey' }, { field: 'options' }] },
    { action: 'change', kind: 'toolServer', fields: [{ field: 'allowedTools', to: ['a'] }] },
  ])
  expect(await target()).toMatchObject({ baseUrl: HERE })
  await apply(moved)

  // A restart undoes nothing, and a new key goes only to the file's own address.
  await start('secret-1')
  expect(await target()).toMatchObject({ baseUrl: ELSEWHERE, apiKey: 'secret-own' })
  await start('secret-2')
  expect(await target()).toMatchObject({ baseUrl: HERE, apiKey: 'secret-2', options: { seed: 1 } })
  await start('secret-2', JSON.stringify({ agents }))
  expect(await target()).toMatchObject({ apiKey: 'secret-2' })
  expect(JSON.stringify([yaml, changes, await call('listAudit', {})])).not.toContain('secret-')
})
