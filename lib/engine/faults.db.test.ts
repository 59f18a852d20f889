import { range, sumBy } from 'es-toolkit'
import { expect, test, vi } from 'vitest'
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/base/time'
import { historyOf } from '@/test/history'
import { addNode } from '@/test/node'
import { createTestStudio } from '@/test/studio'
import { planDueSlots } from './planner'

async function setUp() {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer')
  const schedule = await t.addSchedule(agent)
  return { t, agent, schedule, sql: (text) => t.database.pool.query(text), history: () => historyOf(t, schedule) }
}

test('a restart between planning and the slot loses nothing', async () => {
  const { t, history } = await setUp()
  await t.advance(25 * SECOND)
  await t.restart(SECOND)
  await t.advance(4 * SECOND)
  expect(await history()).toEqual(['08:01 succeeded'])
})

test('a start that a restart cut off is repeated under the same job id', async () => {
  const { t, agent } = await setUp()
  agent.onStart = () => (agent.starts.length === 1 ? 'hang' : { status: 'running' })
  await t.advance(31 * SECOND)
  await t.restart(5 * SECOND)
  await t.advance(5 * SECOND)
  expect(agent.starts).toHaveLength(2)
  expect(agent.jobs.size).toBe(1)
})

test('a start that cannot be encoded fails alone, and is known not to have been sent', async () => {
  const { t, agent, history } = await setUp()
  const broken = await t.addSchedule(agent, { name: 'Broken', input: { broken: true } })
  const { of, close } = t.studio.drivers
  function prepareStart(stored, job) {
    if (job.input.broken) throw new Error('A bug in the driver')
    return of(stored).prepareStart(job)
  }
  t.studio.drivers = { close, of: (stored) => ({ ...of(stored), prepareStart: (job) => prepareStart(stored, job) }) }
  await t.advance(30 * SECOND)

  expect(await history()).toEqual(['08:01 succeeded'])
  expect(agent.starts).toHaveLength(1)
  expect(await t.studio.db.run.findFirstOrThrow({ where: { scheduleId: broken.id } })).toMatchObject({
    mayHaveArrived: false,
    attempts: [{ failure: 'interrupted' }],
  })
})

test('a run whose queue job is gone is queued again', async () => {
  const { t, sql, history } = await setUp()
  await t.advance(25 * SECOND)
  await t.engine.stop(0)
  await sql('DELETE FROM pgboss.job')
  await t.restart()
  await t.advance(5 * SECOND)
  expect(await history()).toEqual(['08:01 succeeded'])
})

test('a suspended process starts only the latest slot when it wakes', async () => {
  const { t, history } = await setUp()
  await t.advance(25 * SECOND)
  await t.jump(2.5 * MINUTE)
  await t.advance(SECOND)
  expect(await history()).toEqual(['08:01 skipped missed', '08:02 skipped missed', '08:03 succeeded'])
})

test('each outage is recorded with its cause, and leads to the runs that it made Studio miss and back', async () => {
  const { t, sql } = await setUp()
  const list = (input, actor = t.admin) => t.call(actor, 'listOutages', input)
  const refuse = (table) =>
    sql(`
      CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
      CREATE TRIGGER full_disk BEFORE INSERT OR UPDATE ON ${table} EXECUTE FUNCTION refuse()`)
  await t.restart(20 * SECOND)
  expect((await list({})).items).toEqual([])

  await t.restart(HOUR)
  await t.advance(10 * SECOND)
  await t.stepClock(3 * MINUTE)
  await t.advance(10 * SECOND)
  for (const table of ['nodes', 'runs']) {
    await refuse(table)
    for (const _ of range(4)) await t.jump(40 * SECOND)
    await sql('DROP FUNCTION refuse CASCADE')
    await t.advance(10 * SECOND)
  }
  const { items } = await list({})
  expect(items.map(({ cause }) => cause)).toEqual(['behind', 'database', 'clock', 'stopped'])
  expect(sumBy(items, ({ missed }) => missed.runs)).toBe(
    (await t.call(t.admin, 'getRunTotals', { reason: 'missed' })).runs,
  )
  for (const outage of items) {
    const { from, to, runs } = outage.missed
    const missed = (await t.call(t.admin, 'listRuns', { reason: 'missed', from, to })).items
    expect(sumBy(missed, ({ slotCount }) => slotCount)).toBe(runs)
    expect((await list({ at: missed[0].dueAt })).items).toEqual([outage])
  }
  expect((await list({ cursor: (await list({ limit: 3 })).nextCursor })).items).toEqual(items.slice(3))
  expect((await list({}, await t.addMember('member'))).items.map(({ missed }) => missed.runs)).toEqual([0, 0, 0, 0])
  expect((await list({}, await t.addWorkspace('newer'))).items).toEqual([])
})

test.each([10 * SECOND, 90 * SECOND])('a clock set back by %i ms repeats no slot and loses none', async (backMs) => {
  const { t, agent, history } = await setUp()
  await t.advance(95 * SECOND)
  await t.stepClock(-backMs)
  await t.advance(backMs + MINUTE)
  expect(await history()).toEqual(['08:01 succeeded', '08:02 succeeded', '08:03 succeeded'])
  expect(agent.starts).toHaveLength(3)
})

test('a clock that was wrongly far ahead does not silence the schedule once it is put right', async () => {
  const { t, agent } = await setUp()
  await t.stepClock(300 * DAY)
  await t.advance(10 * SECOND)
  await t.stepClock(-300 * DAY)
  await t.advance(MINUTE)
  expect(agent.starts.at(-1).at.toISOString()).toBe('2027-03-01T08:01:00.000Z')
  expect(await t.studio.db.outage.count({ where: { endedAt: { gt: t.clock.now() } } })).toBe(0)
})

test.each([`cron = 'nonsense'`, `timezone = 'Nowhere/Land'`, `"createdAt" = 'infinity', "calendarIds" = NULL`])(
  'a schedule stored with %s is paused, and stops no other',
  async (damage) => {
    const { t, agent, sql, history } = await setUp()
    const { id } = await t.addSchedule(agent)
    await sql(`UPDATE schedules SET ${damage} WHERE id = '${id}'`)
    await t.advance(MINUTE)
    expect(await history()).toEqual(['08:01 succeeded'])
    expect((await sql(`SELECT "pauseReason" FROM schedules WHERE id = '${id}'`)).rows).toEqual([
      { pauseReason: 'unreadable' },
    ])
    expect(await t.studio.db.auditEntry.count({ where: { subjectId: id, action: 'schedule.paused' } })).toBe(1)
    await t.advance(10 * SECOND)
    const { items } = await t.call(t.admin, 'listAlerts', {})
    expect(items).toMatchObject([{ groups: [{ kind: 'paused_by_studio', count: 1 }] }])
  },
)

test('a bug in Studio changes no data, fails the health check by name, and loses no slot once mended', async () => {
  const { t, schedule, history } = await setUp()
  const bug = vi.spyOn(t.studio.boss, 'insert').mockRejectedValue(new TypeError('A bug'))
  await t.advance(45 * SECOND)
  expect(await t.call(t.admin, 'getSchedule', { id: schedule.id })).toMatchObject({ state: 'active' })
  expect(t.engine.health()).toMatchObject({ ok: false, stalled: ['plan'] })
  expect(await t.call(t.admin, 'getStatus', {})).toMatchObject({ healthy: false, nodes: [{ stalled: ['plan'] }] })
  bug.mockRestore()
  await t.advance(5 * SECOND)
  expect(await history()).toEqual(['08:01 succeeded'])
  expect(t.engine.health().ok).toBe(true)

  const finding = {
    id: (await t.studio.db.run.findFirstOrThrow()).id,
    agentId: (await t.studio.db.agent.findFirstOrThrow()).id,
  }
  const broken = t.studio.recorder({ ...finding, decide: () => undefined.patch })
  const sound = t.studio.recorder({ ...finding, decide: () => ({ patch: { result: 'Stored' } }) })
  await expect(broken).rejects.toThrow(TypeError)
  await sound
  expect(await t.studio.db.run.findFirstOrThrow()).toMatchObject({ state: 'succeeded', result: 'Stored' })
})

test('a node that cannot store answers fails its health check, and skips no slot for them', async () => {
  const { t, sql, history } = await setUp()
  await sql(`
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
    CREATE TRIGGER no_answers BEFORE UPDATE ON runs FOR EACH ROW WHEN (NEW.confirmed) EXECUTE FUNCTION refuse()`)
  await t.advance(100 * SECOND)
  expect(t.engine.health()).toMatchObject({ ok: false, stalled: ['store answers'] })
  await sql('DROP FUNCTION refuse CASCADE')
  await t.advance(15 * SECOND)
  expect(await history()).toEqual(['08:01 succeeded', '08:02 succeeded'])
})

test('what a clock that was a day ahead ended too soon is undone when it comes back', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer')
  const guarded = await t.addAgent('guarded', { approvalMode: 'all' })
  const ending = await t.addSchedule(agent, { missed: 'none', endsAt: '2027-03-01T20:00:00Z' })
  const paused = await t.addSchedule(agent, { cron: '0 20 1 1 *' })
  const minutely = await t.addSchedule(agent, { missed: 'none' })
  const daily = await t.addSchedule(agent, { cron: '0 9 * * *' })
  const asking = await t.addSchedule(guarded, { cron: '0 20 1 1 *' })
  await t.call(t.admin, 'pauseSchedule', { id: paused.id, until: '2027-03-01T22:00:00Z', note: 'Audit' })
  await t.call(t.admin, 'triggerSchedule', { id: asking.id })
  await t.advance(20 * SECOND)
  await t.stepClock(26 * HOUR + 20 * SECOND)
  await t.advance(12 * SECOND)
  const stateOf = ({ id }) => t.call(t.admin, 'getSchedule', { id })
  expect([(await stateOf(ending)).state, (await stateOf(paused)).state]).toEqual(['ended', 'active'])

  await t.stepClock(-26 * HOUR - 20 * SECOND)
  await t.advance(MINUTE)
  expect(await stateOf(paused)).toMatchObject({ pause: { until: '2027-03-01T22:00:00.000Z', note: 'Audit' } })
  expect(await stateOf(ending)).toMatchObject({ state: 'active', trouble: null })
  expect(await historyOf(t, asking)).toEqual(['manual pending_approval approval'])
  for (const schedule of [ending, minutely]) {
    expect((await historyOf(t, schedule)).slice(0, 2)).toEqual(['08:01 succeeded', '08:02 succeeded'])
  }
  // Tomorrow's slot ran while the clock was wrong, and cannot run twice.
  expect((await stateOf(daily)).nextRunAt).toBe('2027-03-01T09:00:00.000Z')
  await t.restart(HOUR)
  expect((await stateOf(daily)).nextRunAt).toBe('2027-03-03T09:00:00.000Z')
})

test('a run that cannot be read is quarantined, and its schedule carries on', async () => {
  const { t, sql, history } = await setUp()
  await t.advance(25 * SECOND)
  await sql(`UPDATE runs SET attempts = '7'`)
  await t.advance(70 * SECOND)
  expect(await history()).toEqual(['08:01 unknown unreadable', '08:02 succeeded'])
})

test("a run that cannot be claimed makes none of its agent's others start without a commit, or past the limit", async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer', { maxConcurrentTasks: 2 })
  agent.onStart = () => ({ status: 'running' })
  for (const _ of range(4)) await t.addSchedule(agent)
  await t.advance(25 * SECOND)
  const { db } = t.studio
  const bad = await db.run.findFirstOrThrow({ orderBy: { id: 'asc' } })
  await db.$executeRawUnsafe(`ALTER TABLE preapproved_starts ADD CHECK (patches::text NOT LIKE '%${bad.id}%')`)
  await t.advance(6 * SECOND)

  const runs = await db.run.findMany({ orderBy: { id: 'asc' } })
  expect(runs.map(({ state }) => state).sort()).toEqual(['queued', 'running', 'running', 'unknown'])
  const running = runs.filter(({ state }) => state === 'running')
  expect(agent.starts.map(({ id }) => id).sort()).toEqual(running.map(({ id }) => id))
})

test('a burst whose answers still wait to be stored at its next slot skips none of that slot', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer', { maxConcurrentTasks: 100 })
  for (const _ of range(20)) await t.addSchedule(agent)
  await t.engine.stop(0)
  // The agent cannot be asked, so only the stored answers can show that its jobs have ended.
  const node = await addNode(t, (stored) => ({ ...t.studio.drivers.of(stored), sync: undefined }))
  const backlog = []
  const { recorder } = node.studio
  node.studio.recorder = (finding) => new Promise((resolve) => backlog.push(() => resolve(recorder(finding))))
  await node.engine.start()
  await t.advance(91 * SECOND)
  expect(await t.studio.db.run.count({ where: { state: 'starting' } })).toBe(20)

  node.studio.recorder = recorder
  for (const store of backlog) store()
  await t.advance(SECOND)
  await node.stop()
  const counts = await t.studio.db.run.groupBy({ by: ['state'], _count: true })
  expect(counts).toEqual([{ state: 'succeeded', _count: 40 }])
  expect(agent.starts).toHaveLength(40)
})

test('while nothing can be written no job starts and health fails; afterwards the engine carries on', async () => {
  const { t, agent, sql, history } = await setUp()
  await t.advance(25 * SECOND)
  await sql(`
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
    CREATE TRIGGER full_disk BEFORE INSERT OR UPDATE ON runs EXECUTE FUNCTION refuse();
    CREATE TRIGGER full_disk BEFORE INSERT OR UPDATE ON preapproved_starts EXECUTE FUNCTION refuse();
    CREATE TRIGGER full_disk BEFORE INSERT OR UPDATE ON nodes EXECUTE FUNCTION refuse()`)
  await t.advance(30 * SECOND)
  expect(agent.starts).toEqual([])
  expect((await fetch(`${t.origin}/api/health`)).status).toBe(503)
  await sql('DROP FUNCTION refuse CASCADE')
  await t.advance(5 * SECOND)
  expect(await history()).toEqual(['08:01 succeeded'])
  expect((await fetch(`${t.origin}/api/health`)).status).toBe(200)
})

test('finished deliveries leave nothing in the queue', async () => {
  const { t, schedule, sql } = await setUp()
  await t.advance(3 * MINUTE)
  await t.call(t.admin, 'pauseSchedule', { id: schedule.id })
  await t.advance(HOUR)
  expect((await sql(`SELECT FROM pgboss.job WHERE name = 'deliveries'`)).rowCount).toBe(0)
})

test('a slot that waits behind a run which is quarantined starts', async () => {
  const { t, agent, schedule, sql, history } = await setUp()
  await t.call(t.admin, 'updateSchedule', { id: schedule.id, overlap: 'wait' })
  agent.onStart = () => ({ status: agent.starts.length === 1 ? 'running' : 'succeeded' })
  await t.advance(95 * SECOND)
  await sql(`UPDATE runs SET cases = '7' WHERE state = 'running'`)
  agent.jobs.set(agent.starts[0].id, { status: 'running', cases: [{ id: 'first' }] })
  await t.advance(40 * SECOND)
  expect(await history()).toEqual(['08:01 unknown unreadable', '08:02 succeeded'])
})

test('slots that fell in a freeze during an outage are not caught up', async () => {
  const { t, schedule, history } = await setUp()
  await t.call(t.admin, 'updateSchedule', { id: schedule.id, missed: 'all' })
  await t.call(t.admin, 'freezeWorkspace', { until: '2027-03-01T08:02:30Z' })
  await t.restart(4 * MINUTE)
  await t.advance(5 * SECOND)
  expect(await history()).toEqual([
    '08:01 skipped frozen',
    '08:02 skipped frozen',
    '08:03 succeeded',
    '08:04 succeeded',
  ])
})

test('a job whose answer was lost is not taken for one that never started when its agent goes out of reach', async () => {
  const { t, agent, schedule, history } = await setUp()
  await t.call(t.admin, 'updateSchedule', { id: schedule.id, cron: '1 * * * *', catchUpSeconds: 5 })
  agent.onStart = () => 'lose_answer'
  await t.advance(30 * SECOND)
  agent.down = true
  await t.advance(MINUTE)
  agent.down = false
  agent.jobs.set(agent.starts[0].id, { status: 'succeeded' })
  await t.advance(MINUTE)
  expect(await history()).toEqual(['08:01 succeeded'])
})

test('a job that ends in time is not timed out on an answer that waited for the database', async () => {
  const { t, agent, schedule, history } = await setUp()
  await t.call(t.admin, 'updateSchedule', { id: schedule.id, cron: '1 * * * *', timeoutSeconds: 20 })
  agent.onStart = () => ({ status: 'running' })
  await t.engine.stop(0)
  const node = await addNode(t, (stored) => {
    const driver = t.studio.drivers.of(stored)
    const sync = (job) => {
      node.link.cut ||= agent.jobs.get(job.id).status === 'running'
      return driver.sync(job)
    }
    return { ...driver, sync }
  })
  await node.engine.start()
  await t.advance(35 * SECOND)
  agent.jobs.set(agent.starts[0].id, { status: 'succeeded' })
  await t.jump(20 * SECOND)
  node.link.cut = false
  await t.advance(35 * SECOND)
  await node.stop()
  expect(await history()).toEqual(['08:01 succeeded'])
})

test('an edit made while the engine is down does not prolong a timed pause that is over', async () => {
  const { t, schedule, history } = await setUp()
  await t.call(t.admin, 'pauseSchedule', { id: schedule.id, until: '2027-03-01T08:01:30Z' })
  await t.engine.stop(0)
  await t.jump(2 * MINUTE)
  const node = await addNode(t)
  await node.call(t.admin, 'updateSchedule', { id: schedule.id, name: 'Renamed' })
  await node.engine.start()
  await t.advance(SECOND)
  await node.stop()
  expect(await history()).toEqual(['08:02 succeeded'])
})

test('a slot that fell in a freeze does not start late because another freeze came and went', async () => {
  const { t, history } = await setUp()
  await t.call(t.admin, 'freezeWorkspace', { until: '2027-03-01T08:01:10Z' })
  await t.engine.stop(0)
  await t.jump(20 * SECOND)
  await planDueSlots(t.studio, t.clock.now())
  await t.jump(25 * SECOND)
  await t.call(t.admin, 'freezeWorkspace', {})
  await t.call(t.admin, 'unfreezeWorkspace', {})
  await t.restart()
  await t.advance(SECOND)
  expect(await history()).toEqual(['08:01 skipped frozen'])
})

test.each(['preapproved_starts', 'runs', 'pgboss.job_common'])(
  'while the table %s is missing, no schedule is blamed',
  async (table) => {
    const { t, sql, history } = await setUp()
    const [name, schema = 'public'] = table.split('.').reverse()
    await sql(`ALTER TABLE ${table} RENAME TO elsewhere`)
    await t.jump(35 * SECOND)
    await t.jump(SECOND)
    await sql(`ALTER TABLE ${schema}.elsewhere RENAME TO ${name}`)
    await t.advance(3 * SECOND)
    expect(await history()).toEqual(['08:01 succeeded'])
  },
)
