import { range } from 'es-toolkit'
import { expect, test } from 'vitest'
import { MINUTE } from '@/lib/base/time'
import captured from '@/lib/protocol/fixtures/registrations.json'
import { callAsAgent, connectAgents, quickAgent, registrationOf } from '@/test/remote'
import { createTestStudio } from '@/test/studio'
import { readRegistrationsAgain } from './read-again'

// No agent at one of these addresses is scheduled or started, so neither is ever called.
const HOME = 'http://127.0.0.1:1'
const ELSEWHERE = 'http://127.0.0.1:2'
const NEXT_DOOR = 'http://127.0.0.1:3'

const register = (t, url, slugs, key?) =>
  callAsAgent(
    t,
    'ctrl-events/',
    registrationOf(
      url,
      slugs.map((slug) => quickAgent(slug)),
    ),
    key,
  )
const agentOf = (t, name) => t.call(t.admin, 'getAgent', { name })
const scheduleOf = (t, id) => t.call(t.admin, 'getSchedule', { id })
const newKey = (t, name) => t.call(t.admin, 'createKey', { kind: 'agent', name })
const reasons = async (t) =>
  Object.fromEntries((await t.call(t.admin, 'listAgents', {})).items.map(({ name, reason }) => [name, reason]))

test("answers the SDK's registration, look-up and request for keys", async () => {
  const t = await createTestStudio()
  const { status, body } = await callAsAgent(t, 'ctrl-events/', captured.mixed)
  expect(status).toBe(200)
  const { server_id, controller_api_key_match, workspace_authorization } = body.supervaizer_handshake
  expect(controller_api_key_match).toBe(true)
  expect(workspace_authorization.audience).toBe(`supervaizer-server:${server_id}`)
  expect(workspace_authorization.agents.map(({ slug }) => slug).sort()).toEqual(['invoice-reminder', 'report-writer'])
  expect(await reasons(t)).toEqual({ 'invoice-reminder': 'v1', 'report-writer': 'not_opted_in' })

  const { id } = workspace_authorization.agents.find(({ slug }) => slug === 'report-writer')
  expect(await callAsAgent(t, `agents/${id}`)).toMatchObject({ status: 200, body: { id } })
  for (const unknown of [server_id, 'None']) expect((await callAsAgent(t, `agents/${unknown}`)).status).toBe(404)

  const again = await callAsAgent(t, 'ctrl-events', captured.objectActions)
  expect(again.body.supervaizer_handshake).toMatchObject({ server_id, workspace_authorization: { agents: [{ id }] } })
  expect(await agentOf(t, 'report-writer')).toMatchObject({ schedulable: true, reasonText: null })

  // An upgrade reads the stored registration again, and corrects what an older version made of it.
  const { db } = t.studio
  const offers = async () => (await db.agent.findUniqueOrThrow({ where: { id } })).offersOutputs
  const declared = await offers()
  await db.agent.update({ where: { id }, data: { offersOutputs: !declared } })
  await db.registration.updateMany({ data: { readAgain: true } })
  await readRegistrationsAgain(t.studio)
  expect([await offers(), await db.registration.count({ where: { readAgain: true } })]).toEqual([declared, 0])

  const jwks = await (await fetch(`${t.origin}/.well-known/jwks.json`, { redirect: 'error' })).json()
  expect(jwks).toEqual({
    keys: [{ kty: 'OKP', crv: 'Ed25519', alg: 'EdDSA', use: 'sig', kid: expect.any(String), x: expect.any(String) }],
  })
})

test('keeps every registration, and no secret in the clear', async () => {
  const t = await createTestStudio()
  await callAsAgent(t, 'ctrl-events/', captured.mixed)
  await callAsAgent(t, 'ctrl-events/', captured.objectActions)
  const { db, secrets } = t.studio
  const rows = await db.registration.findMany({ orderBy: { id: 'asc' } })
  expect(rows.map(({ sealedBody }) => JSON.parse(secrets.open(sealedBody)))).toEqual([
    captured.mixed,
    captured.objectActions,
  ])

  const first = await t.call(t.admin, 'listRegistrations', { limit: 1 })
  const second = await t.call(t.admin, 'listRegistrations', { limit: 1, cursor: first.nextCursor })
  expect([...first.items, ...second.items].map(({ agents }) => agents.length)).toEqual([1, 2])
  const everything = [rows, first, await db.agent.findMany(), await t.call(t.admin, 'listAudit', {})]
  expect(JSON.stringify(everything)).not.toContain(captured.mixed.details.api_key)
})

test('refuses a wrong key or a bad registration, and stores nothing of it', async () => {
  const t = await createTestStudio()
  const stranger = await t.call(await t.addWorkspace('other'), 'createKey', { kind: 'agent', name: 'Other' })
  expect((await register(t, HOME, ['a'], 'wrong')).status).toBe(401)
  expect((await register(t, HOME, ['a'], t.apiKey)).status).toBe(401)
  expect(await register(t, HOME, ['a'], stranger.key)).toMatchObject({
    status: 403,
    body: { error: { message: expect.stringContaining('SUPERVAIZE_WORKSPACE_ID to other') } },
  })
  expect(await register(t, HOME, ['a', 'Not A Slug'])).toMatchObject({
    status: 400,
    body: { error: { field: 'details.agents[1].slug' } },
  })
  expect([await t.studio.db.agent.count(), await t.studio.db.registration.count()]).toEqual([0, 0])
})

test('another key is refused, visibly, until an admin hands the controller over or revokes the old key', async () => {
  const t = await createTestStudio()
  const laptop = await newKey(t, 'Laptop')
  await register(t, HOME, ['writer', 'editor'])
  await register(t, NEXT_DOOR, ['neighbour'])

  expect((await register(t, ELSEWHERE, ['newcomer', 'writer', 'editor'], laptop.key)).status).toBe(403)
  expect(await reasons(t)).toEqual({ writer: null, editor: null, neighbour: null })
  expect(await agentOf(t, 'writer')).toMatchObject({
    address: HOME,
    refusedKey: { keyName: 'Laptop', address: ELSEWHERE },
  })
  expect((await t.call(t.admin, 'listRegistrations', {})).items.map(({ accepted }) => accepted)).toEqual([
    false,
    true,
    true,
  ])

  await expect(t.call(await t.addMember('member'), 'handOverAgent', { name: 'writer' })).rejects.toThrow(/admin/i)
  await t.call(t.admin, 'handOverAgent', { name: 'writer' })
  expect((await register(t, ELSEWHERE, ['writer', 'editor'], laptop.key)).status).toBe(200)
  for (const name of ['writer', 'editor']) {
    expect(await agentOf(t, name)).toMatchObject({ address: ELSEWHERE, keyName: 'Laptop', refusedKey: null })
  }
  expect(await t.studio.db.auditEntry.count({ where: { action: 'agent.handed_over' } })).toBe(2)
  expect((await register(t, NEXT_DOOR, ['neighbour'])).status).toBe(200)
  expect((await register(t, HOME, ['writer'])).status).toBe(403)

  await t.call(t.admin, 'revokeKey', { id: laptop.id })
  expect((await register(t, HOME, ['writer'])).status).toBe(200)
})

test('of two keys that register a new agent at once, one wins', async () => {
  const t = await createTestStudio()
  const { key } = await newKey(t, 'Laptop')
  const answers = await Promise.all([register(t, HOME, ['a', 'b']), register(t, ELSEWHERE, ['b', 'a'], key)])
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 403])
})

test('an agent is left out only by the same key at the same real address', async () => {
  const t = await createTestStudio()
  const { key } = await newKey(t, 'Laptop')
  const { url } = await connectAgents(t, [quickAgent('kept'), quickAgent('dropped')])
  await register(t, 'http://0.0.0.0:1', ['anywhere'])
  const { id } = await t.addSchedule({ slug: 'dropped' })

  await register(t, ELSEWHERE, [])
  await register(t, url, [], key)
  await register(t, 'http://0.0.0.0:1', [])
  expect(await reasons(t)).toEqual({ anywhere: null, dropped: null, kept: null })
  expect((await agentOf(t, 'anywhere')).addressNotice).toContain('SUPERVAIZER_PUBLIC_URL')

  await register(t, `${url}/`, ['kept'])
  expect(await reasons(t)).toEqual({ anywhere: null, dropped: 'left_out', kept: null })
  expect(await scheduleOf(t, id)).toMatchObject({ state: 'paused', pauseReason: 'capability_withdrawn' })
})

test('a withdrawal pauses, and nothing fires until the agent is back and an owner resumes', async () => {
  const t = await createTestStudio()
  const controller = await connectAgents(t, [quickAgent('writer')])
  const starts = () => controller.calls.filter(({ action }) => action === 'job.start').length
  const { id } = await t.addSchedule({ slug: 'writer' })

  await controller.register([quickAgent('writer', { scheduledStart: false })])
  expect(await scheduleOf(t, id)).toMatchObject({ state: 'paused', pauseReason: 'capability_withdrawn' })
  for (const operation of ['resumeSchedule', 'triggerSchedule']) {
    await expect(t.call(t.admin, operation, { id })).rejects.toMatchObject({ code: 'not_schedulable' })
  }

  await controller.register([quickAgent('writer')])
  await t.advance(2 * MINUTE)
  expect([(await scheduleOf(t, id)).state, starts()]).toEqual(['paused', 0])

  await t.call(t.admin, 'resumeSchedule', { id })
  await t.advance(MINUTE)
  await expect.poll(starts).toBe(1)

  // What the call showed outlasts a registration, unless that gives another address.
  await expect.poll(() => agentOf(t, 'writer')).toMatchObject({ reachable: true })
  await controller.register([quickAgent('writer', { scheduledStart: false })])
  expect(await agentOf(t, 'writer')).toMatchObject({ reachable: true, reachableChangedAt: expect.any(String) })
  await t.call(t.admin, 'deleteSchedule', { id })
  await register(t, ELSEWHERE, ['writer'])
  expect(await agentOf(t, 'writer')).toMatchObject({ reachable: null, reachableChangedAt: null })
})

test('registers a thousand agents, and withdraws them again', async () => {
  const t = await createTestStudio()
  const slugs = range(1000).map((index) => `agent-${index}`)
  const { body } = await register(t, HOME, slugs)
  expect(body.supervaizer_handshake.workspace_authorization.agents).toHaveLength(1000)
  expect(await t.studio.db.agent.count({ where: { schedulable: true } })).toBe(1000)
  await register(t, HOME, slugs.slice(0, 1))
  expect(await t.studio.db.agent.count({ where: { unschedulableReason: 'left_out' } })).toBe(999)
})
