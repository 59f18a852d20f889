import { expect, test } from 'vitest'
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/base/time'
import { historyOf, runsOf, setSchedulable } from '@/test/history'
import { createTestStudio } from '@/test/studio'

async function setUp(terms = {}, columns = {}) {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer', columns)
  const schedule = await t.addSchedule(agent, terms)
  const explain = (time) => t.call(t.admin, 'explainSchedule', { id: schedule.id, at: `2027-03-01T${time}:00Z` })
  return { t, agent, schedule, id: schedule.id, explain, history: () => historyOf(t, schedule) }
}

test('each slot starts once, at its instant, with the input untouched', async () => {
  const input = { zebra: 1, apple: { nested: ['é', null] } }
  const { t, agent, schedule, history } = await setUp({ input })
  expect(schedule.nextRunAt).toBe('2027-03-01T08:01:00.000Z')
  await t.advance(30 * SECOND - 1)
  expect(agent.starts).toEqual([])
  await t.advance(MINUTE + 1)
  expect(agent.starts.map(({ at }) => at.toISOString())).toEqual([
    '2027-03-01T08:01:00.000Z',
    '2027-03-01T08:02:00.000Z',
  ])
  expect(JSON.stringify(agent.starts[0].input)).toBe(JSON.stringify(input))
  expect((await runsOf(t, schedule)).map(({ jobId }) => jobId)).toEqual(agent.starts.map(({ id }) => id))
  expect(await history()).toEqual(['08:01 succeeded', '08:02 succeeded'])
})

test('a pause in the last seconds wins, and a resume in them loses no slot', async () => {
  const { t, id, history, explain } = await setUp()
  await t.advance(29 * SECOND)
  await t.call(t.admin, 'pauseSchedule', { id, note: 'Audit week' })
  await t.advance(MINUTE)
  await t.call(t.admin, 'resumeSchedule', { id })
  await t.advance(2 * SECOND)
  expect(await history()).toEqual(['08:02 succeeded'])
  expect(await explain('08:01')).toMatchObject({
    outcome: 'paused',
    reason: 'manual',
    message: expect.stringContaining('Audit week'),
  })
})

test('an edit in the last seconds decides the input, and the past keeps its old timing', async () => {
  const { t, agent, id, explain } = await setUp({ input: { topic: 'old' } })
  await t.advance(29 * SECOND)
  await t.call(t.admin, 'updateSchedule', { id, input: { topic: 'new' } })
  await t.advance(10 * SECOND)
  await t.call(t.admin, 'updateSchedule', { id, cron: '*/5 * * * *' })
  await t.advance(4 * MINUTE)
  expect(agent.starts.map(({ input }) => input)).toEqual([{ topic: 'new' }, { topic: 'new' }])
  const outcomes = await Promise.all(['08:00', '08:01', '08:02', '08:05', '08:10'].map(explain))
  expect(outcomes.map(({ outcome }) => outcome)).toEqual(['not_created', 'ran', 'not_due', 'ran', 'upcoming'])
})

test('a slot gives way to an unfinished job, and names it', async () => {
  const { t, agent, history, explain } = await setUp()
  agent.onStart = () => ({ status: 'running' })
  await t.advance(2.5 * MINUTE - 1)
  // It ends after its last regular check, and the slot must still see that.
  agent.jobs.set(agent.starts[0].id, { status: 'succeeded' })
  await t.advance(1)
  expect(await history()).toEqual(['08:01 succeeded', '08:02 skipped overlap', '08:03 running'])
  const { items } = await t.call(t.admin, 'listRuns', {})
  expect(items.map(({ causeRunId }) => causeRunId)).toEqual([null, agent.starts[0].id, null])
  // A run with no note of its blocker, as the first release stored it.
  const forgotten = await t.studio.db.run.updateMany({
    where: { blockedById: agent.starts[0].id },
    data: { blockedById: null },
  })
  expect(forgotten.count).toBe(1)
  expect((await explain('08:02')).causeRunId).toBe(agent.starts[0].id)
})

test('with "wait", one slot at most waits for the job ahead', async () => {
  const { t, agent, history } = await setUp({ overlap: 'wait' })
  agent.onStart = () => ({ status: 'running' })
  await t.advance(2.5 * MINUTE)
  expect(await history()).toEqual(['08:01 running', '08:02 queued overlap', '08:03 skipped overlap'])
  agent.jobs.set(agent.starts[0].id, { status: 'succeeded' })
  await t.advance(40 * SECOND)
  expect(await history()).toEqual(['08:01 succeeded', '08:02 running', '08:03 skipped overlap'])
})

test.each([
  ['latest', ['09:00 skipped missed', '10:00 skipped missed', '11:00 succeeded']],
  ['none', ['09:00 skipped missed', '10:00 skipped missed', '11:00 skipped missed']],
  ['all', ['09:00 succeeded', '10:00 succeeded', '11:00 succeeded']],
])('after an outage, "%s" decides which slots run', async (missed, expected) => {
  const { t, history } = await setUp({ cron: '0 * * * *', missed })
  await t.restart(3 * HOUR + 10 * MINUTE)
  expect(await history()).toEqual(expected)
})

test('a long outage is one row, which explains each of its slots', async () => {
  const { t, history, explain } = await setUp()
  await t.restart(10 * HOUR)
  expect(await history()).toEqual(['08:01-17:59 skipped missed', '18:00 succeeded'])
  expect(await explain('12:34')).toMatchObject({ outcome: 'skipped', reason: 'missed' })
})

test('"all" runs a hundred slots at most, one after another', async () => {
  const { t, agent, history } = await setUp({ missed: 'all' })
  await t.restart(3 * HOUR)
  const lines = await history()
  expect(lines[0]).toBe('08:01-09:19 skipped missed')
  expect(lines.slice(1).every((line) => line.endsWith('succeeded'))).toBe(true)
  expect(agent.starts).toHaveLength(101)
})

test('a slot months away fires on time', async () => {
  const { t, agent } = await setUp({ cron: '0 9 1 12 *' })
  await t.advance(280 * DAY)
  expect(agent.starts.map(({ at }) => at.toISOString())).toEqual(['2027-12-01T09:00:00.000Z'])
})

test('start and end dates bound the slots, both included', async () => {
  const { t, id, history, explain } = await setUp({ startsAt: '2027-03-01T08:02:00Z', endsAt: '2027-03-01T08:03:00Z' })
  await t.advance(5 * MINUTE)
  expect(await history()).toEqual(['08:02 succeeded', '08:03 succeeded'])
  expect(await t.call(t.admin, 'getSchedule', { id })).toMatchObject({ state: 'ended', nextRunAt: null })
  expect([(await explain('08:01')).outcome, (await explain('08:04')).outcome]).toEqual(['not_started', 'ended'])
})

test('a spread delays every start by the same time', async () => {
  const { t, agent } = await setUp({ cron: '0 * * * *', spreadSeconds: 600 })
  await t.advance(2.5 * HOUR)
  const [first, second] = agent.starts.map(({ at }) => at.getTime() % HOUR)
  expect(first).toBe(second)
  expect(first).toBeLessThanOrEqual(10 * MINUTE)
})

test("days off are read in the schedule's zone", async () => {
  const { t, id, history } = await setUp({ cron: '0 8 * * *', timezone: 'Asia/Tokyo' })
  const calendar = await t.call(t.admin, 'createCalendar', { name: 'Holidays', days: ['2027-03-02'] })
  const edited = await t.call(t.admin, 'updateSchedule', { id, calendarIds: [calendar.id] })
  expect(edited.nextRunAt).toBe('2027-03-02T23:00:00.000Z')
  await t.advance(2 * DAY)
  expect(await history()).toEqual(['23:00 skipped excluded', '23:00 succeeded'])
  await expect(t.call(t.admin, 'deleteCalendar', { id: calendar.id })).rejects.toMatchObject({ code: 'conflict' })
})

test('a timed pause ends by itself, unless the agent withdrew meanwhile', async () => {
  const { t, agent, id, history } = await setUp()
  await t.call(t.admin, 'pauseSchedule', { id, until: '2027-03-01T08:03:00Z' })
  await t.advance(3 * MINUTE)
  await t.call(t.admin, 'pauseSchedule', { id, until: '2027-03-01T08:06:00Z' })
  await setSchedulable(t, agent, false)
  expect((await t.call(t.admin, 'getSchedule', { id })).pauseReason).toBe('manual')
  await setSchedulable(t, agent, true)
  await t.advance(5 * MINUTE)
  expect(await t.call(t.admin, 'getSchedule', { id })).toMatchObject({ pauseReason: 'capability_withdrawn' })
  expect(await history()).toEqual(['08:03 succeeded'])
})

test('an edit that comes between the end of a pause and the engine loses no slot', async () => {
  const { t, id, history } = await setUp()
  await t.call(t.admin, 'pauseSchedule', { id, until: '2027-03-01T08:01:00Z' })
  await t.engine.stop(0)
  await t.jump(31 * SECOND)
  await t.call(t.admin, 'updateSchedule', { id, name: 'Renamed' })
  await t.restart()
  await t.advance(5 * SECOND)
  expect(await history()).toEqual(['08:01 succeeded'])
})

test('a schedule that has reached its end cannot be paused, even before the engine has noticed', async () => {
  const { t, id, history } = await setUp()
  await t.call(t.admin, 'updateSchedule', { id, endsAt: '2027-03-01T08:01:00Z' })
  await t.engine.stop(0)
  await t.jump(30 * SECOND)
  await expect(t.call(t.admin, 'pauseSchedule', { id })).rejects.toMatchObject({ key: 'errors.scheduleEnded' })
  await t.restart()
  await t.advance(5 * SECOND)
  expect(await history()).toEqual(['08:01 succeeded'])
})

test('after a withdrawal nothing runs until the agent is back and an owner resumes', async () => {
  const { t, agent, id, history } = await setUp()
  await t.advance(29 * SECOND)
  await setSchedulable(t, agent, false)
  await expect(t.call(t.admin, 'resumeSchedule', { id })).rejects.toMatchObject({ code: 'not_schedulable' })
  await t.advance(MINUTE)
  await setSchedulable(t, agent, true)
  await expect(t.call(t.admin, 'triggerSchedule', { id })).rejects.toMatchObject({ code: 'not_schedulable' })
  await t.advance(MINUTE)
  await t.call(t.admin, 'resumeSchedule', { id })
  await t.advance(10 * SECOND)
  expect(await history()).toEqual(['08:03 succeeded'])
})

test("a freeze skips slots, refuses people, and leaves a schedule's own pause alone", async () => {
  const { t, agent, id, history } = await setUp()
  const paused = await t.addSchedule(agent)
  await t.call(t.admin, 'pauseSchedule', { id: paused.id })
  await t.call(t.admin, 'freezeWorkspace', { until: '2027-03-01T08:02:30Z' })
  await expect(t.call(t.admin, 'triggerSchedule', { id })).rejects.toMatchObject({ code: 'frozen' })
  await t.advance(3 * MINUTE)
  expect(await history()).toEqual(['08:01 skipped frozen', '08:02 skipped frozen', '08:03 succeeded'])
  expect(await historyOf(t, paused)).toEqual([])
})

test('deleting keeps the history and its explanations', async () => {
  const { t, id, history, explain } = await setUp()
  await t.advance(89 * SECOND)
  await t.call(t.admin, 'deleteSchedule', { id })
  await t.advance(2 * MINUTE)
  expect(await history()).toEqual(['08:01 succeeded'])
  expect(await explain('08:02')).toMatchObject({ outcome: 'ended', reason: 'deleted' })
  await expect(t.call(t.admin, 'getSchedule', { id })).rejects.toMatchObject({ code: 'not_found' })
})

test.each([
  ['pause', (t, id) => t.call(t.admin, 'pauseSchedule', { id }), []],
  ['deletion', (t, id) => t.call(t.admin, 'deleteSchedule', { id }), []],
  ['freeze', (t) => t.call(t.admin, 'freezeWorkspace', {}), ['08:01 skipped frozen']],
  [
    'disabling',
    (t) => t.call(t.admin, 'updateAgent', { name: 'writer', enabled: false }),
    ['08:01 skipped agent_disabled'],
  ],
  ['renaming', (t, id) => t.call(t.admin, 'updateSchedule', { id, name: 'New' }), ['08:01 succeeded']],
])('a %s in the last millisecond, once the start is pre-approved, still counts', async (_, change, expected) => {
  const { t, agent, id, history } = await setUp()
  await t.advance(30 * SECOND - 1)
  expect(await t.studio.db.preapprovedStarts.count()).toBe(1)
  await change(t, id)
  await t.advance(SECOND)
  expect(await history()).toEqual(expected)
  expect(agent.starts).toHaveLength(expected.filter((line) => line.endsWith('succeeded')).length)
})

test('a start that has begun is shown as such while its agent is silent, and a pause does not lose it', async () => {
  const { t, agent, id, history } = await setUp()
  agent.onStart = () => 'hang'
  await t.advance(30 * SECOND)
  await t.call(t.admin, 'pauseSchedule', { id })
  expect(await history()).toEqual(['08:01 starting'])
})
