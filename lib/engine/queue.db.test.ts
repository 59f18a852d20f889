import { countBy, range } from 'es-toolkit'
import { expect, test, vi } from 'vitest'
import { HOUR, MINUTE, SECOND } from '@/lib/base/time'
import { enqueueRuns } from '@/lib/subjects/runs/start-queue'
import { historyOf, runsOf } from '@/test/history'
import { failure } from '@/test/scripted-agent'
import { createTestStudio } from '@/test/studio'
import { planDueSlots } from './planner'

const DAILY = { cron: '1 8 * * *' }

/** One schedule for each entry of `terms`, whose input holds its index. */
async function setUp(columns, terms) {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer', columns)
  const schedules = []
  for (const [index, each] of terms.entries()) schedules.push(await t.addSchedule(agent, { input: { index }, ...each }))
  const histories = () => Promise.all(schedules.map((schedule) => historyOf(t, schedule)))
  const finishJobs = () => {
    for (const job of agent.jobs.values()) job.status = 'succeeded'
  }
  return { t, agent, schedules, histories, finishJobs }
}

test('starts that keep failing leave their places to the others, and end at their timeout', async () => {
  const terms = range(6).map(() => ({ ...DAILY, timeoutSeconds: 180 }))
  const { t, agent, histories, finishJobs } = await setUp({ maxConcurrentTasks: 2 }, terms)
  const running = () => [...agent.jobs.values()].filter(({ status }) => status === 'running').length
  let most = 0
  agent.onStart = ({ input }) => {
    most = Math.max(most, running() + 1)
    return input.index < 2 ? failure('agent_error', true) : { status: 'running' }
  }
  await t.advance(40 * SECOND)
  expect((await histories()).flat().slice(0, 4)).toEqual([
    ...Array(2).fill('08:01 queued no_capacity'),
    ...Array(2).fill('08:01 running'),
  ])
  for (const _ of range(2)) {
    finishJobs()
    await t.advance(20 * SECOND)
  }
  await t.advance(4 * MINUTE)
  expect((await histories()).flat()).toEqual([
    ...Array(2).fill('08:01 failed agent_error'),
    ...Array(4).fill('08:01 succeeded'),
  ])
  expect(agent.starts.at(-1).at.toISOString()).toBe('2027-03-01T08:04:00.000Z')
  expect(most).toBe(2)
})

test('with more due than fit, every schedule gets the same share', async () => {
  const { t, agent, finishJobs } = await setUp({ maxConcurrentTasks: 2 }, [{}, {}, {}])
  agent.onStart = () => ({ status: 'running' })
  await t.advance(30 * SECOND)
  for (const _ of range(5)) {
    await t.advance(MINUTE - 1)
    finishJobs()
    await t.advance(1)
  }
  expect(countBy(agent.starts, ({ input }) => input.index)).toEqual({ 0: 4, 1: 4, 2: 4 })
})

test('a freeze holds queued, spread and retried runs, for as long as their catch-up time allows', async () => {
  const terms = [DAILY, DAILY, DAILY, { ...DAILY, catchUpSeconds: 60 }, { ...DAILY, spreadSeconds: 3600 }]
  const { t, agent, schedules, histories, finishJobs } = await setUp({ maxConcurrentTasks: 1 }, terms)
  agent.onStart = ({ input }) => (input.index === 0 ? failure('agent_unreachable', false) : { status: 'running' })
  await t.advance(30.5 * SECOND)
  // Its spread comes from its id, so the test sets one.
  const dueAt = new Date('2027-03-01T08:02:00Z')
  await t.studio.db.run.updateMany({ where: { scheduleId: schedules[4].id, state: 'planned' }, data: { dueAt } })
  await t.studio.db.$transaction(async (tx) => {
    const spread = await tx.run.findMany({ where: { scheduleId: schedules[4].id, state: 'planned' } })
    await enqueueRuns(t.studio.boss, tx, spread)
  })
  await t.call(t.admin, 'freezeWorkspace', {})
  agent.onStart = () => ({ status: 'succeeded' })
  finishJobs()
  await t.advance(2 * MINUTE)
  expect((await histories()).flat()).toEqual([
    '08:01 starting agent_unreachable',
    '08:01 succeeded',
    '08:01 queued frozen',
    '08:01 skipped frozen',
    '08:01 queued frozen',
  ])
  await t.call(t.admin, 'unfreezeWorkspace', {})
  await t.advance(2 * SECOND)
  expect((await histories()).flat()).toEqual([
    ...Array(3).fill('08:01 succeeded'),
    '08:01 skipped frozen',
    '08:01 succeeded',
  ])
})

test('a run that is approved after its next slot, while the agent is full, waits for room', async () => {
  const columns = { maxConcurrentTasks: 1, approvalMode: 'all', approvalExpirySeconds: 600 }
  const { t, agent, schedules, histories, finishJobs } = await setUp(columns, [DAILY, {}])
  agent.onStart = () => ({ status: 'running' })
  await t.advance(100 * SECOND)
  for (const schedule of schedules) await t.call(t.admin, 'approveRun', { id: (await runsOf(t, schedule))[0].id })
  await t.advance(5 * SECOND)
  expect((await histories())[1]).toEqual(['08:01 queued no_capacity', '08:02 skipped overlap'])
  finishJobs()
  await t.advance(10 * SECOND)
  expect((await histories())[1][0]).toBe('08:01 running')
})

test('after an outage, runs that were queued follow their missed policy', async () => {
  const policies = [{}, { missed: 'none' }, { missed: 'latest' }, { catchUpSeconds: 3600 }, { missed: 'all' }]
  const { t, agent, histories, finishJobs } = await setUp(
    { maxConcurrentTasks: 1 },
    policies.map((each) => ({ ...DAILY, ...each })),
  )
  agent.onStart = () => ({ status: agent.starts.length === 1 ? 'running' : 'succeeded' })
  await t.advance(3 * MINUTE)
  await t.restart(30 * SECOND)
  expect((await histories()).flat().slice(1)).toEqual(Array(4).fill('08:01 queued no_capacity'))
  finishJobs()
  await t.restart(9 * HOUR)
  await t.advance(5 * SECOND)
  expect((await histories()).flat().slice(1)).toEqual([
    '08:01 skipped missed',
    '08:01 succeeded',
    '08:01 skipped missed',
    '08:01 succeeded',
  ])
})

test('large inputs reach their agent whole, though they are loaded in parts', async () => {
  const inputs = range(12).map((index) => ({ index, text: String(index % 10).repeat(240_000) }))
  const { t, agent, histories, finishJobs } = await setUp(
    { maxConcurrentTasks: 20 },
    inputs.map((input) => ({ ...DAILY, input })),
  )
  agent.onStart = () => ({ status: 'running' })

  // Planning that is slow gives way to the engine's other work between two parts.
  await t.engine.stop(0)
  await t.jump(20 * SECOND)
  const { boss, db } = t.studio
  const insert = boss.insert.bind(boss)
  vi.spyOn(boss, 'insert').mockImplementationOnce((...args) => insert(...args).finally(() => t.clock.pass(SECOND)))
  expect(await planDueSlots(t.studio, t.clock.now())).toBe(true)
  expect(await db.run.count()).toBeLessThan(inputs.length)

  await t.restart()
  await t.advance(10 * SECOND)
  finishJobs()
  await t.advance(5 * SECOND)
  expect(agent.starts.map(({ input }) => input).toSorted((a, b) => a.index - b.index)).toEqual(inputs)
  expect((await histories()).flat()).toEqual(Array(12).fill('08:01 succeeded'))
})
