import { expect, test } from 'vitest'
import { DAY } from '@/lib/base/time'
import { migrateWithin } from '@/lib/db/migrate'
import { ENDPOINTS, NAMES, TABLE } from '@/test/access/table'
import { createWorld } from '@/test/access/world'
import { AWKWARD_INPUT } from '@/test/stored-data'
import { createTestStudio } from '@/test/studio'
import { createOnce, KEY_LIFETIME, sweepIdempotencyKeys } from './idempotency'

const REUSED = { key: 'errors.keyReused' }

test('every creation happens once for a key, whether its repeats race or follow, and keeps no secret in clear', async () => {
  const w = await createWorld()
  const { db } = w.t.studio
  for (const name of NAMES.filter((each) => 'idempotent' in ENDPOINTS[each])) {
    const actor = TABLE[name][0][0] < 300 ? w.people.admin : w.people.owner
    const input = { ...(await TABLE[name][1](w)), idempotencyKey: name }
    const countChanges = () => db.auditEntry.count({ where: { authorId: actor.userId } })
    const before = await countChanges()
    const answers = await Promise.all([w.t.call(actor, name, input), w.t.call(actor, name, input)])
    answers.push(await w.t.call(actor, name, input))

    const made = answers.map(({ id, runId, key, link, secret }) => [id, runId, key, link, secret].filter(Boolean))
    expect(made, name).toEqual([made[0], made[0], made[0]])
    expect(await countChanges(), name).toBe(before + 1)
    await expect(w.t.call(actor, 'createMission', { name: 'Other', idempotencyKey: name })).rejects.toMatchObject(
      REUSED,
    )
    const [{ key, link, secret = key ?? link }] = answers
    if (secret) expect(JSON.stringify(await db.idempotencyKey.findMany()), name).not.toContain(secret.slice(-20))
  }
})

test('a key is one member’s, is spent only by a commit, outlives a lost answer, and expires', async () => {
  const t = await createTestStudio()
  await t.engine.stop(0)
  const { db } = t.studio
  const mission = { name: 'Support', idempotencyKey: 'one' }
  const first = await t.call(t.admin, 'createMission', mission)
  await t.call(t.admin, 'updateMission', { id: first.id, name: 'First' })
  const second = await t.call(await t.addMember('member'), 'createMission', mission)
  await t.call(t.admin, 'updateMission', { id: second.id, name: 'Second' })
  expect(second.id).not.toBe(first.id)

  const calendar = { name: 'Holidays', days: 'never', idempotencyKey: 'two' }
  await expect(t.call(t.admin, 'createCalendar', calendar)).rejects.toMatchObject({ code: 'invalid_input' })
  await t.call(t.admin, 'createCalendar', { ...calendar, days: '2030-12-25' })

  // Nothing of this request runs after its commit, as when its process dies there.
  const attempt = { key: 'three', request: 'A', replay: async ({ id }) => `replayed ${id}` }
  await new Promise((committed) => {
    const create = (commit) => new Promise<string>(() => commit(async () => ({ id: 'first' })).then(committed))
    void createOnce(t.studio, t.admin, { ...attempt, create })
  })
  expect(await createOnce(t.studio, t.admin, { ...attempt, create: async () => 'second' })).toBe('replayed first')

  const apiKey = { name: 'Script', idempotencyKey: 'four' }
  const { id } = await t.call(t.admin, 'createKey', apiKey)
  await t.call(t.admin, 'revokeKey', { id })
  await expect(t.call(t.admin, 'createKey', apiKey)).rejects.toMatchObject({ code: 'not_found' })
  await t.jump(DAY)
  expect((await t.call(t.admin, 'createKey', apiKey)).id).not.toBe(id)
  expect((await t.call(t.admin, 'createMission', mission)).id).toBe(first.id)

  await t.jump(KEY_LIFETIME - DAY)
  expect((await t.call(t.admin, 'createMission', mission)).id).not.toBe(first.id)
  await sweepIdempotencyKeys.run(t.studio)
  expect(await db.idempotencyKey.count()).toBe(1)
})

test('a repeated start says what has become of its run', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer', { approvalMode: 'all' })
  agent.onStart = () => ({ status: 'failed' })
  async function start(key: string) {
    const headers = { authorization: `Bearer ${t.apiKey}`, 'idempotency-key': key }
    const response = await fetch(`${t.origin}/api/agents/writer/execute`, { method: 'POST', headers })
    return { code: response.status, ...(await response.json()) }
  }
  const [rejected, approved] = [await start('a'), await start('b')]
  expect(await start('a')).toEqual({ ...rejected, code: 202, status: 'pending_approval' })
  await t.call(t.admin, 'rejectRun', { id: rejected.runId, note: 'Too dear' })
  await t.call(t.admin, 'approveRun', { id: approved.runId })
  await t.settle()
  expect([await start('a'), await start('b')]).toEqual([
    { code: 200, status: 'not_started', runId: rejected.runId, message: expect.stringMatching(/rejected.*Too dear/) },
    { code: 200, status: 'started', runId: approved.runId, message: expect.stringContaining('has ended: Failed') },
  ])
})

test('the keys that version 0.1.0 stored on runs still hold', async () => {
  const t = await createTestStudio()
  const { id, missionId } = await t.addSchedule(await t.addAgent('writer'))
  const { runId: ended } = await t.call(t.admin, 'triggerSchedule', { id })
  await t.settle()
  const requests = [
    ['triggerSchedule', { id }],
    ['triggerAgentSchedule', { name: 'writer' }],
    ['triggerAgentSchedule', { name: 'writer', scheduleId: id }],
    ['executeAgent', { name: 'writer' }],
    ['executeAgent', { missionId, input: AWKWARD_INPUT, name: 'Writer' }],
    ['rerun', { id: ended }],
  ] as const
  const runIds: string[] = []
  for (const [name, input] of requests) runIds.push((await t.call(t.admin, name, input)).runId)
  await t.settle()
  await t.engine.stop(0)

  await t.studio.db.$transaction(async (tx) => {
    await tx.$executeRawUnsafe(`
      DROP TABLE idempotency_keys;
      ALTER TABLE runs ADD "requestKey" text, ADD "requestHash" text;
      UPDATE runs SET "requestKey" = 'clé ' || id`)
    await migrateWithin(tx, ['0008_idempotency_keys'])
  })

  for (const [index, [name, input]] of requests.entries()) {
    const idempotencyKey = `clé ${runIds[index]}`
    expect((await t.call(t.admin, name, { ...input, idempotencyKey })).runId).toBe(runIds[index])
    const other = { name: 'writer', input: { other: true }, idempotencyKey }
    await expect(t.call(t.admin, 'executeAgent', other)).rejects.toMatchObject(REUSED)
  }
})
