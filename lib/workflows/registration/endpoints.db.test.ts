import { expect, test } from 'vitest'
import { MINUTE } from '@/lib/base/time'
import { applyAtStart } from '@/lib/workflows/config/at-start'
import { readConfig } from '@/lib/workflows/config/read'
import { serveEndpoint } from '@/test/endpoint'
import { callAsAgent, quickAgent, registrationOf } from '@/test/remote'
import { createTestStudio } from '@/test/studio'

const name = 'workflow'

test('opting out is a withdrawal, and so is a Supervaizer agent that registers at the same address', async () => {
  const t = await createTestStudio()
  const { origin, received } = await serveEndpoint((_, response) => response.end('{"supervaizer": {"v2": {}}}'))
  const other = await serveEndpoint((_, response) => response.end())
  const add = (terms) => t.call(t.admin, 'createAgent', { name, ...terms })
  const edit = (terms) => t.call(t.admin, 'updateAgent', { name, ...terms })
  await expect(add({})).rejects.toThrow('systemPrompt')
  await expect(add({ http: { url: origin }, model: 'any' })).rejects.toThrow('does not apply to an HTTP agent')
  await expect(add({ http: { url: 'ftp://files.test' } })).rejects.toThrow('http://')
  await expect(add({ http: { url: origin, headers: { 'Webhook-Id': '1' } } })).rejects.toThrow('itself')
  await expect(add({ a2a: { cardUrl: origin } })).rejects.toThrow('Supervaizer agent’s card')
  expect(await add({ http: { url: origin, headers: { 'X-Key': 'k' } } })).toMatchObject({
    reason: 'manual_only',
    startable: true,
  })
  await expect(t.addSchedule({ slug: name })).rejects.toMatchObject({ code: 'not_schedulable' })

  await edit({ scheduledStart: true })
  const { id } = await t.addSchedule({ slug: name })
  const expectPaused = async () =>
    expect(await t.studio.db.schedule.findUnique({ where: { id } })).toMatchObject({
      state: 'paused',
      pauseReason: 'capability_withdrawn',
    })
  await t.advance(MINUTE + 1000)
  await edit({ scheduledStart: false })
  await edit({ scheduledStart: true })
  await t.advance(2 * MINUTE)
  await expectPaused()
  expect(received.filter(({ body }) => body)).toHaveLength(1)
  await t.call(t.admin, 'resumeSchedule', { id })

  const register = (slug) =>
    callAsAgent(t, 'ctrl-events/', registrationOf(origin.replace('127.0.0.1', 'localhost'), [quickAgent(slug)]))
  expect((await register(name)).status).toBe(409)
  expect(await t.call(t.admin, 'getAgent', { name })).toMatchObject({ schedulable: true })
  expect((await register('careful')).status).toBe(200)
  await expectPaused()
  // One transaction wrote both, so no crash can come between them.
  const commits = await t.studio.db.$queryRaw`
    SELECT xmin::text FROM registrations WHERE accepted
    INTERSECT SELECT xmin::text FROM audit_entries WHERE action = 'agent.withdrawn'`
  expect(commits).toHaveLength(1)
  expect(await edit({ scheduledStart: true })).toMatchObject({ reason: 'supervaizer', startable: false })
  await expect(t.call(t.admin, 'restoreAgent', { name })).rejects.toThrow('Supervaizer agent careful')
  await expect(add({ name: 'second', http: { url: `${origin}/a2a` } })).rejects.toThrow('Supervaizer agent careful')
  await expect(edit({ http: { url: other.origin } })).rejects.toThrow('never sent to a new address')
  expect(await edit({ http: { url: other.origin, headers: {} } })).toMatchObject({ schedulable: true })
  const stale = edit({ http: { url: `${origin}/`, headers: { 'X-Key': 'k' } }, base: { http: { url: `${origin}/` } } })
  await expect(stale).rejects.toThrow('changed the address meanwhile')

  await t.call(t.admin, 'retireAgent', { name })
  expect(await edit({ scheduledStart: false })).toMatchObject({ reason: 'retired' })
  expect(await t.call(t.admin, 'restoreAgent', { name })).toMatchObject({ reason: 'manual_only', startable: true })
})

test('a file declares such agents, reads their headers from the environment, and exports no secret', async () => {
  const t = await createTestStudio()
  const { origin, received } = await serveEndpoint((_, response) => response.end('Done'))
  const yaml = `agents:
  - name: ${name}
    scheduledStart: true
    http: {url: "${origin}/hook", headers: {X-Key: "\${KEY}"}}
    schedule: {cron: '* * * * *', input: {topic: Sales}}
  - {name: forecaster, a2a: {cardUrl: "${origin}/card.json"}, timeoutSeconds: 60}`
  const start = (KEY) => applyAtStart(t.studio, readConfig(yaml, { now: t.studio.clock.now(), env: { KEY } }))
  const apply = (text) => t.call(t.admin, 'applyConfig', { yaml: text, allowRemovals: true })
  await expect(apply(yaml)).rejects.toThrow('can read the environment')
  for (const key of ['first-key', 'first-key', 'second-key']) {
    await start(key)
    await t.advance(MINUTE + 1000)
    expect(received.at(-1).headers['x-key']).toBe(key)
  }

  const exported = (await t.call(t.admin, 'exportConfig', {})).yaml
  expect(exported).not.toMatch(/second-key|hook/)
  expect([(await apply(yaml)).changes, (await apply(exported)).changes]).toEqual([[], []])
  await expect(apply(yaml.replace('/hook', '/other'))).rejects.toThrow('can read the environment')
  await expect(apply(exported.replace(/\burl: stored/, `url: ${origin}/other`))).rejects.toThrow('“headers” stored')
  await expect(t.call(t.admin, 'updateAgent', { name, scheduledStart: false })).rejects.toThrow('studio.yaml')

  await apply('agents: []')
  expect(await t.call(t.admin, 'getAgent', { name })).toMatchObject({ reason: 'undeclared', startable: false })
  await callAsAgent(t, 'ctrl-events/', registrationOf(origin, [quickAgent('careful')]))
  await expect(apply(yaml)).rejects.toThrow('Supervaizer agent careful')
  await start('third-key')
  expect(await t.call(t.admin, 'getAgent', { name })).toMatchObject({ reason: 'supervaizer' })
})
