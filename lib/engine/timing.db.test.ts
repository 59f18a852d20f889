import { expect, test } from 'vitest'
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/base/time'
import { watchUpstreams } from '@/lib/subjects/schedules/watch-upstreams'
import { createTestStudio } from '@/test/studio'

const timesOf = (agent) => agent.starts.map(({ at }) => at.toISOString().slice(5, 19))
const historyOf = async (t, scheduleId) =>
  (await t.studio.db.run.findMany({ where: { scheduleId }, orderBy: { scheduledFor: 'asc' } })).map(
    ({ state, reason }) => reason ?? state,
  )

test('an interval, a single time and a moved slot run when every page says that they will', async () => {
  const t = await createTestStudio()
  const [ticker, single, late, monthly] = await Promise.all(['a', 'b', 'c', 'd'].map((slug) => t.addAgent(slug)))
  for (const agent of [ticker, single, late, monthly]) agent.onStart = () => ({ status: 'succeeded' })
  const get = (id) => t.call(t.admin, 'getSchedule', { id })
  const explain = (id, at) => t.call(t.admin, 'explainSchedule', { id, at })

  const every = await t.addSchedule(ticker, { cron: null, every: '90 min', startsAt: '2027-03-01T08:01:20Z' })
  const once = await t.addSchedule(single, { cron: null, at: '2027-03-01T08:01:40Z' })
  const caughtUp = await t.addSchedule(late, { cron: null, at: '2027-03-01T10:00:00Z' })
  const missed = await t.addSchedule(late, { cron: null, at: '2027-03-01T10:00:00Z', missed: 'none' })
  expect(every).toMatchObject({ cron: null, every: '90m', nextRunAt: '2027-03-01T08:01:20.000Z' })
  await expect(t.addSchedule(single, { every: '2w' })).rejects.toThrow('both cron and every')
  await expect(t.addSchedule(single, { cron: null, at: '2027-03-01T08:00:00Z' })).rejects.toThrow('has passed')

  await t.advance(2 * MINUTE)
  expect([timesOf(ticker), timesOf(single)]).toEqual([['03-01T08:01:20'], ['03-01T08:01:40']])
  expect(await get(once.id)).toMatchObject({ state: 'ended', nextRunAt: null })
  expect(await explain(once.id, '2027-03-01T08:01:00Z')).toMatchObject({ isSlot: true, outcome: 'ran' })

  await t.restart(12 * HOUR)
  await t.advance(5 * SECOND)
  expect([await historyOf(t, caughtUp.id), await historyOf(t, missed.id)]).toEqual([['succeeded'], ['missed']])
  expect(await get(every.id)).toMatchObject({ nextRunAt: '2027-03-01T21:31:20.000Z' })

  // Its past is still explained and drawn by the interval, once it has another timing.
  expect(await t.call(t.admin, 'updateSchedule', { id: every.id, cron: '0 0 1 1 *' })).toMatchObject({ every: null })
  expect(await explain(every.id, '2027-03-01T12:31:00Z')).toMatchObject({ outcome: 'skipped', reason: 'missed' })
  const { items } = await t.call(t.admin, 'getTimeline', { timezone: 'UTC' })
  expect(items.find(({ id }) => id === every.id).marks).toHaveLength(9)

  // 7 March is a Sunday, and the calendar then takes the Friday too.
  const calendar = await t.call(t.admin, 'createCalendar', { name: 'Closed', days: ['2027-12-24'] })
  const moved = await t.addSchedule(monthly, { cron: '0 9 7 * *', onDayOff: 'before', calendarIds: [calendar.id] })
  expect(moved.nextRunAt).toBe('2027-03-05T09:00:00.000Z')
  await t.call(t.admin, 'updateCalendar', { id: calendar.id, days: ['2027-03-05'] })
  const other = await t.call(t.admin, 'createCalendar', { name: 'Bridge', days: ['2027-03-05'] })
  const fifth = { cron: '0 9 5 * *', timezone: 'UTC', onDayOff: 'before' }
  const unticked = await t.addSchedule(late, { ...fifth, calendarIds: [other.id] })
  const ticked = await t.addSchedule(late, fifth)
  const reruled = await t.addSchedule(late, { ...fifth, calendarIds: [other.id] })
  const retimed = await t.addSchedule(late, { ...fifth, cron: '0 9 20 * *', calendarIds: [other.id] })
  await t.restart(Date.parse('2027-03-04T08:59:50Z') - t.clock.now().getTime())
  await t.advance(20 * SECOND)
  // Its slot has run, so giving the Friday back neither runs it again nor changes what is said of the Thursday.
  await t.call(t.admin, 'updateCalendar', { id: calendar.id, days: ['2027-12-24'] })
  expect(await get(moved.id)).toMatchObject({ nextRunAt: '2027-04-07T09:00:00.000Z' })
  // Nor does a change in the choice of calendars double a slot, or lose one in silence.
  const preview = await t.call(t.admin, 'previewSchedule', { ...fifth, scheduleId: unticked.id, calendarIds: [] })
  const edited = await t.call(t.admin, 'updateSchedule', { id: unticked.id, calendarIds: [] })
  expect([edited.nextRunAt, preview.next[0].at]).toEqual(Array(2).fill('2027-04-05T09:00:00.000Z'))
  await t.call(t.admin, 'updateSchedule', { id: ticked.id, calendarIds: [other.id] })
  // Nor does another rule for days off, unless the moved time had passed before the schedule was given it.
  await t.call(t.admin, 'updateSchedule', { id: retimed.id, cron: fifth.cron })
  const putOff = async ({ id }) => (await t.call(t.admin, 'updateSchedule', { id, onDayOff: 'after' })).nextRunAt
  expect([await putOff(reruled), await putOff(retimed)]).toEqual([edited.nextRunAt, '2027-03-08T09:00:00.000Z'])
  await t.restart(4 * DAY)
  expect(await historyOf(t, reruled.id)).toEqual(['succeeded'])
  expect((await explain(reruled.id, '2027-03-05T09:00:00Z')).message).toContain('too late')
  expect([await historyOf(t, unticked.id), await historyOf(t, ticked.id)]).toEqual([['succeeded'], ['excluded']])
  expect(await explain(moved.id, '2027-03-05T09:00:00Z')).toMatchObject({
    isSlot: false,
    previousSlot: '2027-03-04T09:00:00.000Z',
  })
  expect([timesOf(monthly), await historyOf(t, moved.id)]).toEqual([['03-04T09:00:00'], ['succeeded']])
  expect((await explain(moved.id, '2027-03-07T09:00:00Z')).message).toContain('moves to the working day before')
})

test('a schedule follows another once for each success, and says why when it does not', async () => {
  const t = await createTestStudio()
  const [first, second] = [await t.addAgent('first'), await t.addAgent('second')]
  const member = await t.addMember('member')
  const upstream = await t.addSchedule(first, { name: 'Collect' })
  const terms = { cron: null, after: upstream.id, input: { text: 'Sum up {{studio.upstreamResult}}' } }
  await expect(t.addSchedule(second, terms, member)).rejects.toThrow('you cannot read it')

  const reader = await t.addMember('admin')
  const follower = await t.addSchedule(second, terms, reader)
  const third = await t.addSchedule(second, { cron: null, after: follower.id, missionId: follower.missionId }, reader)
  expect(follower.description).toBe('After each successful scheduled run of “Collect”')
  await expect(t.call(t.admin, 'updateSchedule', { id: upstream.id, after: third.id })).rejects.toThrow('cycle')
  const [created] = (await t.call(t.admin, 'listAudit', { subjectId: follower.id })).items
  expect(created.details.after).toBe('Collect')
  await t.call(reader, 'pauseSchedule', { id: third.id })

  // The second success comes while the first follow-up is still running, and a manual run is not followed.
  first.onStart = () => ({ status: 'succeeded', result: `result ${first.starts.length}` })
  second.onStart = () => ({ status: second.starts.length === 1 ? 'running' : 'succeeded' })
  await t.advance(MINUTE + 40 * SECOND)
  await t.call(t.admin, 'triggerSchedule', { id: upstream.id })
  await t.advance(2 * SECOND)
  await t.restart()
  expect(second.starts).toHaveLength(1)
  second.jobs.set(second.starts[0].id, { status: 'succeeded' })
  first.onStart = () => ({ status: 'failed' })
  await t.advance(MINUTE)
  expect(second.starts.map(({ input }) => input.text)).toEqual(['Sum up result 1', 'Sum up result 2'])
  expect(await historyOf(t, follower.id)).toEqual(['succeeded', 'succeeded', 'upstream_failed'])
  expect(await historyOf(t, third.id)).toEqual([])

  const troubleAfter = async (change) => {
    await change
    await watchUpstreams.run(t.studio)
    return (await t.call(t.admin, 'getSchedule', { id: follower.id })).trouble?.reason
  }
  const setRole = (role) => t.call(t.admin, 'changeRole', { id: reader.userId, role })
  first.onStart = () => ({ status: 'succeeded', result: 'private' })
  expect(await troubleAfter(setRole('member'))).toBe('upstream_hidden')
  await t.advance(MINUTE)
  expect((await historyOf(t, follower.id)).at(-1)).toBe('upstream_hidden')
  expect(second.starts).toHaveLength(2)

  await setRole('admin')
  expect(await troubleAfter(t.call(t.admin, 'pauseSchedule', { id: upstream.id }))).toBe('upstream_paused')
  expect(await troubleAfter(t.call(t.admin, 'deleteSchedule', { id: upstream.id }))).toBe('upstream_deleted')
  await t.advance(2 * MINUTE)
  const told = await t.studio.db.alert.findMany({ where: { kind: 'upstream_stopped', reason: 'upstream_deleted' } })
  expect(told).toMatchObject([{ scheduleId: follower.id }])
})
