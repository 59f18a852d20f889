import { expect, test } from 'vitest'
import { HOUR, MINUTE, SECOND } from '@/lib/base/time'
import { afterReport } from '@/lib/subjects/runs/life/report'
import { historyOf, runsOf, setSchedulable } from '@/test/history'
import { failure } from '@/test/scripted-agent'
import { createTestStudio } from '@/test/studio'

async function applyReport({ db, recorder }, id: string, report) {
  const { agentId } = await db.run.findUniqueOrThrow({ where: { id } })
  await recorder({ id, agentId, decide: (run, now) => ({ patch: afterReport(run, report, now) }) })
}

/** Stops one second before a slot at 08:10, with the next ten minutes later. */
async function setUp(terms = {}, columns = {}) {
  const t = await createTestStudio({ start: new Date('2027-03-01T08:09:59Z') })
  const agent = await t.addAgent('writer', columns)
  const schedule = await t.addSchedule(agent, { cron: '*/10 * * * *', ...terms })
  const first = async () => t.call(t.admin, 'getRun', { id: (await runsOf(t, schedule))[0].id })
  return { t, agent, id: schedule.id, first, history: () => historyOf(t, schedule) }
}

test('a start is retried with the same job id and input until the agent takes it', async () => {
  const { t, agent, id, first } = await setUp({ input: { topic: 'old' } })
  agent.onStart = () => (agent.starts.length < 3 ? failure('agent_error', true) : { status: 'succeeded' })
  await t.advance(SECOND)
  await t.call(t.admin, 'updateSchedule', { id, input: { topic: 'new' } })
  await t.advance(10 * SECOND)
  const run = await first()
  expect(agent.starts.map(({ id, input }) => [id, input])).toEqual(Array(3).fill([run.id, { topic: 'old' }]))
  expect(run.attempts.map(({ failure }) => failure)).toEqual(['agent_error', 'agent_error', null])
  expect(run.state).toBe('succeeded')
})

test('retries end half-way to the next slot, and the agent shows as unreachable', async () => {
  const { t, agent, first } = await setUp()
  agent.down = true
  await t.advance(6 * MINUTE)
  expect(await first()).toMatchObject({
    state: 'failed',
    reason: 'agent_unreachable',
    finishedAt: '2027-03-01T08:15:00.000Z',
  })
  expect((await t.call(t.admin, 'getAgent', { name: 'writer' })).reachable).toBe(false)
})

test("a refusal is final, and shows the agent's words", async () => {
  const { t, agent, first } = await setUp()
  agent.onStart = () => ({ kind: 'refused', message: 'No such report' })
  await t.advance(MINUTE)
  expect(await first()).toMatchObject({
    state: 'failed',
    attemptCount: 1,
    message: expect.stringContaining('No such report'),
  })
})

test('a pause ends retries', async () => {
  const { t, agent, id, history } = await setUp()
  agent.down = true
  await t.advance(5 * SECOND)
  await t.call(t.admin, 'pauseSchedule', { id })
  agent.down = false
  await t.advance(MINUTE)
  expect(await history()).toEqual(['08:10 cancelled paused'])
  expect(agent.starts).toEqual([])
})

test('a start that may have arrived is asked about, never repeated, once the agent has withdrawn', async () => {
  const { t, agent, history } = await setUp()
  agent.onStart = () => 'lose_answer'
  await t.advance(SECOND)
  await setSchedulable(t, agent, false)
  agent.jobs.set(agent.starts[0].id, { status: 'succeeded' })
  await t.advance(MINUTE)
  expect(await history()).toEqual(['08:10 succeeded'])
  expect(agent.starts).toHaveLength(1)
})

test('an agent that hangs delays no other', async () => {
  const { t, agent } = await setUp()
  agent.onStart = () => 'hang'
  const other = await t.addAgent('reader')
  const schedule = await t.addSchedule(other)
  await t.advance(2 * SECOND)
  expect(other.starts[0].at).toEqual(agent.starts[0].at)
  expect(await historyOf(t, schedule)).toEqual(['08:10 succeeded'])
})

test('a push may come before the answer, and a late one reopens nothing', async () => {
  const { t, agent, history } = await setUp()
  agent.onStart = () => 'hang'
  await t.advance(2 * SECOND)
  const [{ id }] = agent.starts
  await applyReport(t.studio, id, { status: 'failed', message: 'Out of paper' })
  await applyReport(t.studio, id, { status: 'running' })
  await applyReport(t.studio, id, { status: 'succeeded' })
  await t.advance(2 * MINUTE)
  expect(await history()).toEqual(['08:10 failed job_failed'])
  expect(agent.starts).toHaveLength(1)
})

test('a timeout stops the job', async () => {
  const { t, agent, first } = await setUp({ timeoutSeconds: 90 })
  agent.onStart = () => ({ status: 'running' })
  await t.advance(2 * MINUTE)
  expect(await first()).toMatchObject({
    state: 'timed_out',
    finishedAt: '2027-03-01T08:11:30.000Z',
    stillRunning: false,
  })
  expect(agent.stops).toEqual([agent.starts[0].id])
})

test('a timed-out job that is still running holds its schedule until it is released', async () => {
  const { t, agent, first, history } = await setUp({ timeoutSeconds: 60 }, { canStop: false })
  agent.onStart = () => ({ status: 'running' })
  await t.advance(11 * MINUTE)
  await t.call(t.admin, 'releaseRun', { id: (await first()).id })
  await t.advance(9.5 * MINUTE)
  expect(await history()).toEqual(['08:10 timed_out timeout', '08:20 skipped overlap', '08:30 running'])
})

test('the timeout stands still while the job awaits a person', async () => {
  const { t, agent, history } = await setUp({ cron: '10 8 * * *', timeoutSeconds: 120 })
  agent.onStart = () => ({ status: 'awaiting' })
  await t.advance(HOUR / 2)
  expect(await history()).toEqual(['08:10 running awaiting'])
  agent.jobs.set(agent.starts[0].id, { status: 'running' })
  await t.advance(3 * MINUTE)
  expect(await history()).toEqual(['08:10 timed_out timeout'])
})

test('a job that cannot be followed ends as unknown, which is no failure and can be settled', async () => {
  const { t, agent, id, history } = await setUp(
    { timeoutSeconds: 60, pauseAfterFailures: 1 },
    { syncAction: null, canStop: false },
  )
  agent.onStart = () => ({ status: 'running' })
  await t.advance(2 * MINUTE)
  expect(await history()).toEqual(['08:10 unknown not_followed'])
  expect((await t.call(t.admin, 'getSchedule', { id })).state).toBe('active')
  await applyReport(t.studio, agent.starts[0].id, { status: 'succeeded' })
  expect(await history()).toEqual(['08:10 succeeded'])
})

test('a schedule pauses after failures in a row, and manual runs do not count', async () => {
  const { t, agent, id, history } = await setUp({ pauseAfterFailures: 2 })
  agent.onStart = () => ({ status: agent.starts.length === 2 ? 'succeeded' : 'failed' })
  await t.advance(21 * MINUTE)
  await t.call(t.admin, 'triggerSchedule', { id })
  await t.advance(SECOND)
  expect(await t.call(t.admin, 'getSchedule', { id })).toMatchObject({ state: 'active', trouble: { code: 'failing' } })
  await t.advance(30 * MINUTE)
  expect(await t.call(t.admin, 'getSchedule', { id })).toMatchObject({ state: 'paused', pauseReason: 'failures' })
  expect((await history()).at(-1)).toBe('08:40 failed job_failed')
})

test('a job can be stopped, and run again as a manual run', async () => {
  const { t, agent, first, history } = await setUp({ input: { topic: 'Sales' } })
  const cases = [{ id: 'c', status: 'in_progress', steps: [{ id: 's', status: 'in_progress' }] }]
  agent.onStart = () => ({ status: 'running', cases })
  await t.advance(5 * SECOND)
  const { id } = await first()
  const { stoppedAt } = await t.call(t.admin, 'stopRun', { id })
  expect(stoppedAt).toBe(t.studio.clock.now().toISOString())
  await applyReport(t.studio, id, { status: 'cancelled', message: 'Which account?' })
  await t.advance(SECOND)
  expect(await t.studio.db.run.findUnique({ where: { id } })).toMatchObject({ detail: null })
  expect(await t.call(t.admin, 'getRun', { id })).toMatchObject({
    stoppedBy: t.admin.name,
    message: `${t.admin.name} stopped it.`,
    cases: [{ status: 'cancelled', steps: [{ status: 'cancelled' }] }],
  })
  const { runId } = await t.call(t.admin, 'rerun', { id })
  await t.advance(SECOND)
  expect(await history()).toEqual(['08:10 cancelled stopped', 'manual running'])
  expect(agent.starts[1]).toMatchObject({ id: runId, input: { topic: 'Sales' } })
})

test('a stop is asked for until the agent takes it, and its refusal is shown meanwhile', async () => {
  const { t, agent, first } = await setUp()
  agent.onStart = () => ({ status: 'running' })
  await t.advance(5 * SECOND)
  agent.down = true
  await t.call(t.admin, 'stopRun', { id: (await first()).id })
  await t.advance(2 * MINUTE)
  expect(await first()).toMatchObject({ stopping: true, stopProblem: expect.stringContaining('could not be reached') })
  agent.down = false
  agent.stopRefusal = 'The payment is half done'
  await t.advance(MINUTE)
  expect((await first()).stopProblem).toBe('“The payment is half done” — The agent refused to stop the run.')
  agent.stopRefusal = null
  await t.advance(30 * SECOND)
  expect(await first()).toMatchObject({ state: 'cancelled', reason: 'stopped', stopProblem: null })
})

test('a start whose repeat is refused as busy is never called failed, and its success counts', async () => {
  const { t, agent, first } = await setUp()
  agent.onStart = () =>
    agent.starts.length === 1 ? failure('agent_error', true) : { kind: 'refused', message: 'Busy' }
  await t.advance(MINUTE)
  expect(await first()).toMatchObject({ state: 'unknown', reason: 'unconfirmed', startedAt: expect.any(String) })
  await applyReport(t.studio, agent.starts[0].id, { status: 'succeeded' })
  expect((await first()).state).toBe('succeeded')
})
