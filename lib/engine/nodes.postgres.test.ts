import { EventEmitter, once } from 'node:events'
import { range } from 'es-toolkit'
import { expect, onTestFinished, test, vi } from 'vitest'
import { MINUTE, SECOND } from '@/lib/base/time'
import { lockAgents } from '@/lib/subjects/agents/lock'
import { onAgentsWithdrawn } from '@/lib/subjects/schedules/agent-changes'
import { readEngineStatus } from '@/lib/workflows/health/status'
import { historyOf } from '@/test/history'
import { addNode } from '@/test/node'
import { createTestStudio } from '@/test/studio'

/** Node `a` has planned 08:01 and holds its runs, and `b` has just joined. It is 08:00:50. */
async function setUp({ schedules = 1, columns = {}, driverOfA = (driver, _a) => driver } = {}) {
  const t = await createTestStudio()
  await t.engine.stop(0)
  const agent = await t.addAgent('writer', columns)
  const [schedule] = await Promise.all(range(schedules).map(() => t.addSchedule(agent)))
  const a = await addNode(t, (stored) => driverOfA(t.studio.drivers.of(stored), a))
  const b = await addNode(t)
  onTestFinished(() => Promise.all([a.stop(), b.stop()]))
  await a.engine.start()
  await t.advance(20 * SECOND)
  await b.engine.start()
  return { t, a, b, agent, schedule, history: () => historyOf(t, schedule) }
}

/** A transaction that has locked the agent and done its work, and commits when it is told to. */
async function holding({ studio }, agent, work = async (_tx) => {}) {
  const signals = new EventEmitter()
  const transaction = studio.db.$transaction(async (tx) => {
    await lockAgents(tx, [agent.id])
    await work(tx)
    signals.emit('held')
    await once(signals, 'commit')
  })
  await once(signals, 'held')
  return () => {
    signals.emit('commit')
    return transaction
  }
}

function withdrawing(t, node, agent) {
  return holding(node, agent, async (tx) => {
    await tx.agent.update({ where: { id: agent.id }, data: { schedulable: false } })
    await onAgentsWithdrawn(t.studio, tx, [agent.id], t.clock.now())
  })
}

function someoneWaitsForALock(t) {
  const waiting = () =>
    t.database.pool.query(
      `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`,
    )
  return expect.poll(async () => (await waiting()).rowCount).toBeGreaterThan(0)
}

test.each([5000, 101, 1])('a withdrawal on one node %i ms before the other fires wins', async (beforeMs) => {
  const { t, b, agent, schedule, history } = await setUp()
  await t.advance(10 * SECOND - beforeMs)
  await (await withdrawing(t, b, agent))()
  await t.advance(beforeMs + 5 * SECOND)
  expect(agent.starts).toEqual([])
  expect(await history()).toEqual([])
  expect(await t.call(t.admin, 'explainSchedule', { id: schedule.id, at: '2027-03-01T08:01:00Z' })).toMatchObject({
    outcome: 'paused',
    reason: 'capability_withdrawn',
  })
})

test('a withdrawal that is still being stored at the instant wins too', async () => {
  const { t, b, agent, history } = await setUp()
  await t.advance(10 * SECOND - 1)
  const commit = await withdrawing(t, b, agent)
  t.clock.pass(1)
  await someoneWaitsForALock(t)
  await commit()
  await t.advance(5 * SECOND)
  expect(agent.starts).toEqual([])
  expect(await history()).toEqual([])
})

test('a claim that waited long for the lock of a suspended node is still sent, once', async () => {
  const { t, b, agent, history } = await setUp()
  await t.advance(10 * SECOND - 1)
  const commit = await holding(b, agent)
  t.clock.pass(1)
  await someoneWaitsForALock(t)
  const now = performance.now.bind(performance)
  const late = vi.spyOn(performance, 'now').mockImplementation(() => now() + 14 * SECOND)
  onTestFinished(() => late.mockRestore())
  await commit()
  await t.settle()
  expect(await history()).toEqual(['08:01 succeeded'])
  expect((await t.studio.db.run.findFirstOrThrow()).attemptCount).toBe(1)
})

test('slots and starts on both nodes share the places of one agent, and all of them run in the end', async () => {
  const { t, a, b, agent, schedule } = await setUp({ schedules: 4, columns: { maxConcurrentTasks: 3 } })
  const running = () => [...agent.jobs.values()].filter(({ status }) => status === 'running')
  let most = 0
  agent.onStart = () => {
    most = Math.max(most, running().length + 1)
    return { status: 'running' }
  }
  await t.advance(10 * SECOND - 1)
  const asked = [a, b, a, b, a, b].map((node) => node.call(t.admin, 'triggerSchedule', { id: schedule.id }))
  t.clock.pass(1)
  await Promise.all(asked)
  for (const _ of range(8)) {
    await t.advance(5 * SECOND)
    for (const job of running()) job.status = 'succeeded'
  }
  expect(most).toBe(3)
  expect(agent.starts).toHaveLength(10)
  expect(await t.studio.db.run.count({ where: { state: 'succeeded' } })).toBe(10)
})

test("both nodes count towards one agent's rate", async () => {
  const { t, a, b, schedule } = await setUp({ columns: { maxActionsPerMinute: 2 } })
  const other = await t.addMember('admin')
  const asked = [a, b, a, b].map((node) =>
    node.call(node === a ? t.admin : other, 'triggerSchedule', { id: schedule.id }),
  )
  const statuses = (await Promise.all(asked)).map(({ status }) => status)
  expect(statuses.sort()).toEqual(['queued', 'queued', 'started', 'started'])
})

test('the slots that a dead node held start within 30 s', async () => {
  const { t, a, b, agent, history } = await setUp()
  await t.advance(10 * SECOND - 1)
  await a.crash()
  await t.advance(SECOND)
  expect(agent.starts).toEqual([])
  await t.advance(29 * SECOND)
  expect(await history()).toEqual(['08:01 succeeded'])
  expect(agent.starts).toHaveLength(1)
  expect((await readEngineStatus(b.studio)).nodes.map(({ alive }) => alive)).toEqual([false, true])
})

test.each([
  ['before', 1],
  ['after', 2],
])('a start whose node died just %s its request is sent within 30 s, as one job', async (moment, requests) => {
  const driverOfA = (driver, a) => ({
    ...driver,
    prepareStart: (job) => async (signal) => {
      if (moment === 'after') await driver.prepareStart(job)(signal)
      void a.crash()
      return () => ({ kind: 'refused', message: 'Never stored' })
    },
  })
  const { t, agent, history } = await setUp({ driverOfA })
  await t.advance(10 * SECOND + 30 * SECOND)
  expect(await history()).toEqual(['08:01 succeeded'])
  expect(agent.starts).toHaveLength(requests)
  expect(agent.jobs.size).toBe(1)
})

test('a job whose node died while asking about it is followed again within 30 s', async () => {
  const driverOfA = (driver, a) => ({
    ...driver,
    sync(job) {
      void a.crash()
      return driver.sync(job)
    },
  })
  const { t, a, b, agent, history } = await setUp({ driverOfA })
  agent.onStart = () => ({ status: 'running' })
  b.link.cut = true
  await t.advance(12 * SECOND)
  expect(a.link.cut).toBe(true)
  b.link.cut = false
  agent.jobs.set(agent.starts[0].id, { status: 'succeeded' })
  await t.advance(30 * SECOND)
  expect(await history()).toEqual(['08:01 succeeded'])
})

test('a node that comes back after its runs were taken over does not start them again', async () => {
  const { t, a, agent, history } = await setUp()
  a.link.cut = true
  await t.advance(30 * SECOND)
  a.link.cut = false
  await t.advance(MINUTE)
  expect(await history()).toEqual(['08:01 succeeded', '08:02 succeeded'])
  expect(agent.starts).toHaveLength(2)
})
