import { expect, test } from 'vitest'
import { HOUR, MINUTE, SECOND } from '@/lib/base/time'
import { createTestStudio } from '@/test/studio'

const RETRY = { times: 2, afterSeconds: 20 }
const historyOf = async (t, { id: scheduleId }) =>
  (await t.studio.db.run.findMany({ where: { scheduleId }, orderBy: { dueAt: 'asc' } })).map(
    ({ state, reason }) => reason ?? state,
  )

test('a failed job is tried again as a new job, and its slot counts once, by its last try', async () => {
  const t = await createTestStudio()
  const [agent, second] = [await t.addAgent('flaky'), await t.addAgent('second')]
  second.onStart = () => ({ status: 'succeeded' })
  agent.onStart = () => ({ status: agent.starts.length === 2 ? 'succeeded' : 'failed' })
  const input = { text: '{{studio.date}} since {{studio.since}}' }
  const { id } = await t.addSchedule(agent, { cron: '1,3 * * * *', retry: RETRY, pauseAfterFailures: 1, input })
  const follower = await t.addSchedule(second, { cron: null, after: id })
  const get = () => t.call(t.admin, 'getSchedule', { id })
  const explain = (at) => t.call(t.admin, 'explainSchedule', { id, at })

  await t.advance(35 * SECOND)
  const [first] = (await t.call(t.admin, 'listRuns', { scheduleId: id })).items
  expect(first).toMatchObject({ state: 'failed', nextTry: { state: 'planned', dueAt: '2027-03-01T08:01:20.000Z' } })
  expect(await get()).toMatchObject({ state: 'active', failureStreak: 0, nextRunAt: '2027-03-01T08:03:00.000Z' })
  expect((await explain('2027-03-01T08:01:00Z')).message).toMatch(/failed at its first try.*Try 2 is due on/)
  const { items } = await t.call(t.admin, 'getTimeline', { timezone: 'UTC' })
  expect(items.find((lane) => lane.id === id).marks).toContainEqual(
    expect.objectContaining({ kind: 'coming', note: 'Retry', runId: first.nextTry.id }),
  )

  await t.restart()
  await t.advance(MINUTE)
  expect(await t.call(t.admin, 'getRun', { id: first.nextTry.id })).toMatchObject({
    ...{ state: 'succeeded', origin: 'schedule', tryNumber: 2, retryOfId: first.id, scheduledFor: first.scheduledFor },
    input: agent.starts[0].input,
  })
  expect(await explain('2027-03-01T08:01:00Z')).toMatchObject({ runState: 'succeeded', runId: first.nextTry.id })
  expect(await t.studio.db.alert.count()).toBe(0)

  await t.advance(2 * MINUTE)
  expect(agent.starts.map(({ at }) => at.toISOString().slice(14, 19))).toEqual([
    '01:00',
    '01:20',
    '03:00',
    '03:20',
    '03:40',
  ])
  expect(new Set(agent.starts.map((job) => job.id)).size).toBe(5)
  expect(agent.starts[4].input.text).toContain('since 2027-03-01T08:01')
  expect(await get()).toMatchObject({ state: 'paused', pauseReason: 'failures', failureStreak: 1 })
  expect(await historyOf(t, follower)).toEqual(['succeeded', 'upstream_failed'])
  expect(await t.studio.db.alert.count({ where: { kind: 'paused_by_studio' } })).toBe(1)

  const declared = { agents: [{ name: 'second', schedule: { cron: '@yearly', retry: RETRY } }] }
  await t.call(t.admin, 'applyConfig', { yaml: JSON.stringify(declared) })
  expect((await t.call(t.admin, 'exportConfig', {})).yaml).toContain('afterSeconds: 20')
})

test('a retry meets the guards, and the failure counts once it cannot happen', async () => {
  const t = await createTestStudio()
  const names = ['paused', 'edited', 'stopped', 'disabled', 'gated', 'late', 'once', 'halted']
  const [agents, schedules] = [{}, {}]
  for (const name of names) {
    agents[name] = await t.addAgent(name)
    agents[name].onStart = () => ({ status: name === 'halted' ? 'running' : 'failed' })
    const timing = name === 'once' ? { cron: null, at: '2027-03-01T08:01:00Z' } : { cron: '1 * * * *' }
    const retry = { times: 1, afterSeconds: ['late', 'once'].includes(name) ? 600 : 20 }
    schedules[name] = await t.addSchedule(agents[name], { ...timing, retry, missed: 'none', pauseAfterFailures: 1 })
  }
  const runOf = (name, tryNumber) => t.studio.db.run.findFirst({ where: { scheduleId: schedules[name].id, tryNumber } })

  await t.advance(35 * SECOND)
  await t.call(t.admin, 'pauseSchedule', { id: schedules.paused.id })
  await t.call(t.admin, 'updateSchedule', { id: schedules.edited.id, retry: null })
  await t.call(t.admin, 'stopRun', { id: (await runOf('stopped', 2)).id })
  // Run again beside the retry would do the work twice.
  await expect(t.call(t.admin, 'rerun', { id: (await runOf('once', 1)).id })).rejects.toThrow('another try')
  await t.call(t.admin, 'updateAgent', { name: 'disabled', enabled: false })
  await t.call(t.admin, 'updateAgent', { name: 'gated', approval: { mode: 'all' } })
  // This agent answers a stop by saying that the job failed.
  const { id: haltedId } = await runOf('halted', 1)
  await t.studio.db.run.update({ where: { id: haltedId }, data: { stopReason: 'stopped', stopSent: true } })
  agents.halted.jobs.set(haltedId, { status: 'failed' })

  await t.advance(30 * SECOND)
  await t.call(t.admin, 'rejectRun', { id: (await runOf('gated', 2)).id })
  await t.restart(HOUR + 5 * MINUTE)
  await t.advance(5 * SECOND)

  const outcomes = {}
  for (const name of names) {
    const { failureStreak, state } = await t.call(t.admin, 'getSchedule', { id: schedules[name].id })
    outcomes[name] = [(await runOf(name, 2))?.reason, agents[name].starts.length, failureStreak, state]
  }
  expect(outcomes).toEqual({
    paused: ['paused', 1, 1, 'paused'],
    edited: ['retry_removed', 1, 1, 'paused'],
    stopped: ['stopped', 1, 1, 'paused'],
    disabled: ['agent_disabled', 1, 1, 'paused'],
    gated: ['rejected', 1, 1, 'paused'],
    late: ['retry_late', 1, 1, 'paused'],
    once: ['job_failed', 2, 1, 'ended'],
    halted: [undefined, 1, 1, 'paused'],
  })
})
