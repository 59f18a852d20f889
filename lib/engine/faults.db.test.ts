import { expect, test } from 'vitest'
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/core/time'
import { historyOf } from '@/lib/testing/history'
import { createTestStudio } from '@/lib/testing/studio'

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
  },
)

test('a run that cannot be read is set aside, and its schedule carries on', async () => {
  const { t, sql, history } = await setUp()
  await t.advance(25 * SECOND)
  await sql(`UPDATE runs SET attempts = '7'`)
  await t.advance(70 * SECOND)
  expect(await history()).toEqual(['08:01 unknown unreadable', '08:02 succeeded'])
})

test('while nothing can be written no job starts and health fails; afterwards the engine carries on', async () => {
  const { t, agent, sql, history } = await setUp()
  await t.advance(25 * SECOND)
  await sql(`
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
    CREATE TRIGGER full_disk BEFORE INSERT OR UPDATE ON runs EXECUTE FUNCTION refuse();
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
