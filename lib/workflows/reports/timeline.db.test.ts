import { sum, sumBy } from 'es-toolkit'
import { expect, test } from 'vitest'
import { HOUR, MINUTE } from '@/lib/base/time'
import { createTestStudio, TEST_START } from '@/test/studio'
import type { Lane } from './timeline-schemas'

const clock = (iso: string): string => iso.slice(8, 16)
const marksOf = (lane?: Lane) => lane?.marks.map(({ at, kind, count }) => `${clock(at)} ${kind} ${count}`)
const bandsOf = (lane?: Lane) => lane?.bands.map(({ kind, from, to }) => `${kind} ${clock(from)} ${clock(to)}`)

test('a lane shows past runs, pauses and the slots that follow a timed pause', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer')
  agent.onStart = () => ({ status: agent.starts.length === 2 ? 'failed' : 'succeeded' })
  const { id } = await t.addSchedule(agent, { cron: '1-3 8-10 * * *' })
  await t.advance(3 * MINUTE)
  await t.call(t.admin, 'pauseSchedule', { id, note: 'Audit', until: '2027-03-01T10:02:00Z' })

  const [lane] = (await t.call(t.admin, 'getTimeline', {})).items
  expect(marksOf(lane)).toEqual(['01T08:01 succeeded 2', '01T08:02 failed 1', '01T10:02 coming 2'])
  expect(bandsOf(lane)).toEqual(['paused 01T08:03 01T10:02'])
  const [tomorrow] = (await t.call(t.admin, 'getTimeline', { day: '2027-03-02' })).items
  expect([tomorrow?.marks.length, tomorrow?.bands]).toEqual([3, []])

  await t.call(t.admin, 'resumeSchedule', { id })
  await t.advance(MINUTE)
  await t.call(t.admin, 'pauseSchedule', { id })
  const [again] = (await t.call(t.admin, 'getTimeline', {})).items
  expect(bandsOf(again)).toEqual(['paused 01T08:04 02T00:00'])
  expect(again?.marks.filter(({ kind }) => kind === 'coming')).toEqual([])
})

test('coming slots on a day off or in a freeze are marked as skips', async () => {
  const t = await createTestStudio()
  const { id } = await t.call(t.admin, 'createCalendar', { name: 'Holidays', days: '2027-03-03' })
  await t.addSchedule(await t.addAgent('writer'), { cron: '0 9 * * 1-4', calendarIds: [id] })
  await t.call(t.admin, 'freezeWorkspace', { until: '2027-03-01T12:00:00Z' })
  const { items, day } = await t.call(t.admin, 'getTimeline', { span: 'week', day: '2027-03-07' })
  expect(day).toBe('2027-03-01')
  expect(items[0]?.marks.map(({ kind, reason }) => reason ?? kind)).toEqual(['frozen', 'coming', 'excluded', 'coming'])
  expect(bandsOf(items[0])).toEqual(['frozen 01T08:00 01T12:00'])
})

test('a schedule that follows another expects a run for each start of its chain, as far as the reader may see', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer')
  const { id: calendarId } = await t.call(t.admin, 'createCalendar', { name: 'Holidays', days: '2027-03-03' })
  const first = await t.addSchedule(agent, { name: 'A', cron: '0 9 * * 1-4' })
  const { missionId } = first
  const second = await t.addSchedule(agent, {
    name: 'B',
    missionId,
    cron: null,
    after: first.id,
    calendarIds: [calendarId],
  })
  const third = await t.addSchedule(agent, { name: 'C', cron: null, after: second.id })
  await t.call(t.admin, 'pauseSchedule', { id: second.id, until: '2027-03-02T00:00:00Z' })

  const { items } = await t.call(t.admin, 'getTimeline', { span: 'week' })
  expect(marksOf(items[1])).toEqual(['02T09:00 expected 1', '03T09:00 will_skip 1', '04T09:00 expected 1'])
  expect(marksOf(items[2])).toEqual(['02T09:00 expected 1', '04T09:00 expected 1'])
  const member = await t.addMember('member')
  await t.call(t.admin, 'updateMission', { id: third.missionId, ownerIds: [t.admin.userId, member.userId] })
  expect((await t.call(member, 'getTimeline', { span: 'week' })).items.map(marksOf)).toEqual([[]])
})

test('an outage shows on each day that it covered', async () => {
  const t = await createTestStudio()
  await t.addSchedule(await t.addAgent('writer'), { cron: '0 * * * *' })
  await t.restart(20 * HOUR)
  const bandsOn = async (day: string) => bandsOf((await t.call(t.admin, 'getTimeline', { day })).items[0])
  expect(await bandsOn('2027-03-01')).toEqual(['missed 01T09:00 02T00:00'])
  expect(await bandsOn('2027-03-02')).toEqual(['missed 02T00:00 02T03:00'])
})

test("a day is as long as the reader's clocks make it", async () => {
  const t = await createTestStudio()
  await t.addSchedule(await t.addAgent('writer'), { cron: '0 * * * *' })
  const query = { day: '2027-03-28', timezone: 'Europe/Paris' }
  const { from, to, items } = await t.call(t.admin, 'getTimeline', query)
  expect([clock(from), clock(to), items[0]?.marks.length]).toEqual(['27T23:00', '28T22:00', 23])
  expect((await t.call(t.admin, 'getTimelineLoad', query)).cells).toHaveLength(92)
  const hour = await t.call(t.admin, 'getTimeline', { ...query, span: 'hour', at: '2027-03-28T01:11:00Z' })
  expect([clock(hour.from), clock(hour.to), marksOf(hour.items[0])]).toEqual([
    '28T00:40',
    '28T01:40',
    ['28T01:00 coming 1'],
  ])
  const hours = await t.call(t.admin, 'getTimelineLoad', { span: '6h', day: '2027-03-28', timezone: 'Asia/Kathmandu' })
  expect([clock(hours.from), hours.cells.length, sum(hours.cells)]).toEqual(['27T18:15', 72, 6])
  for (const day of ['2027-02-30', '0001-01-01']) {
    await expect(t.call(t.admin, 'getTimeline', { day })).rejects.toMatchObject({ details: { field: 'day' } })
  }
})

test('a lane with more runs than one answer reads says which stretch it left out', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer')
  const { id: scheduleId, missionId } = await t.addSchedule(agent)
  await t.database.pool.query(
    `INSERT INTO runs (id, "workspaceId", "agentId", "missionId", "scheduleId", origin, input, open, state, "dueAt")
     SELECT gen_random_uuid(), $1, $2, $3, $4, 'schedule', '{}', false, 'succeeded', $5::timestamptz - back * interval '1 minute'
     FROM generate_series(1, 6000) AS back`,
    [t.admin.workspaceId, agent.id, missionId, scheduleId, TEST_START],
  )
  const laneOf = async (span: 'day' | 'week') =>
    (await t.call(t.admin, 'getTimeline', { span, day: '2027-02-28' })).items[0]
  const day = await laneOf('day')
  expect([sumBy(day?.marks ?? [], ({ count }) => count), day?.bands]).toEqual([1440, []])
  const week = await laneOf('week')
  expect(week?.bands).toEqual([
    { kind: 'unread', from: '2027-02-22T00:00:00.000Z', to: week?.marks[0]?.at, note: null },
  ])
})

test('the load counts every active schedule that the caller may see, and finds the pile-up', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer')
  const owner = await t.addMember('member')
  await t.addSchedule(agent, { cron: '0 9 * * *' })
  await t.addSchedule(agent, { cron: '0 9 * * *' })
  await t.addSchedule(agent, { cron: '0 9 * * *', spreadSeconds: 600 })
  await t.addSchedule(agent, { cron: '0 10,18 * * *', timezone: 'Europe/Paris' }, owner)
  await t.call(t.admin, 'pauseSchedule', { id: (await t.addSchedule(agent)).id })

  const load = await t.call(t.admin, 'getTimelineLoad', {})
  expect(load).toMatchObject({ schedules: 4, counted: 4, peak: { at: '2027-03-01T09:00:00.000Z', count: 3 } })
  expect([sum(load.cells), load.cells[9 * 4], load.cells[17 * 4]]).toEqual([5, 4, 1])
  expect(await t.call(t.admin, 'getTimelineLoad', { day: '2027-02-28' })).toMatchObject({ peak: null })
  expect(await t.call(owner, 'getTimelineLoad', {})).toMatchObject({ schedules: 1 })
  expect(await t.call(owner, 'getTimeline', {})).toMatchObject({ total: 1 })
  const { missionId } = await t.addSchedule(await t.addAgent('reader'), { name: 'Half 50% off' })
  const filters = [{ search: 'HALF' }, { search: '%' }, { search: '_' }, { agent: 'reader' }, { agent: 'gone' }]
  const counts = filters.map(async (filter) => (await t.call(t.admin, 'getTimelineLoad', filter)).schedules)
  expect(await Promise.all(counts)).toEqual([1, 1, 0, 1, 0])
  expect(await t.call(owner, 'getTimelineLoad', { missionId })).toMatchObject({ schedules: 0 })
  expect(await t.call(await t.addWorkspace('third'), 'getTimelineLoad', {})).toMatchObject({ schedules: 0 })
  expect(await t.call(await t.addWorkspace('other'), 'getTimeline', {})).toMatchObject({ items: [] })
})

test('a cell counts each reason, every freeze is drawn, and a stretch counts its slots', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer')
  agent.onStart = () => ({ status: 'running' })
  await t.addSchedule(agent, { endsAt: '2027-03-01T08:40:00Z' })
  await t.call(t.admin, 'freezeWorkspace', { until: '2027-03-01T08:01:30Z' })
  await t.advance(4 * MINUTE)
  await t.restart(13 * MINUTE)
  await t.call(t.admin, 'freezeWorkspace', { until: '2027-03-01T08:25:30Z' })

  const [lane] = (await t.call(t.admin, 'getTimeline', {})).items
  expect(lane?.marks.map(({ at, kind, reason, count }) => `${clock(at)} ${reason ?? kind} ${count}`)).toEqual([
    '01T08:01 frozen 1',
    '01T08:02 running 1',
    '01T08:03 overlap 2',
    '01T08:05 missed 10',
    '01T08:15 missed 2',
    '01T08:17 overlap 1',
    '01T08:18 frozen 8',
    '01T08:26 coming 4',
    '01T08:30 coming 11',
  ])
  expect(bandsOf(lane)).toEqual(['frozen 01T08:00 01T08:01', 'frozen 01T08:17 01T08:25', 'missed 01T08:05 01T08:16'])
})

test('past bars show what was due then, and coming ones what will be', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer')
  const hourly = { cron: '0 9-15 * * *' }
  const edited = await t.addSchedule(agent, hourly)
  const deleted = await t.addSchedule(agent, hourly)
  const paused = await t.addSchedule(agent, hourly)
  await t.restart(2.5 * HOUR)
  await t.call(t.admin, 'updateSchedule', { id: edited.id, cron: '0 7,11 * * *' })
  await t.call(t.admin, 'deleteSchedule', { id: deleted.id })
  await t.call(t.admin, 'pauseSchedule', { id: paused.id, until: '2027-03-01T14:00:00Z' })
  await t.addSchedule(agent, hourly)
  await t.addSchedule(await t.addAgent('idle', { enabled: false }), hourly)
  const byHour = async () => (await t.call(t.admin, 'getTimelineLoad', { span: 'week' })).cells.slice(7, 16)
  expect(await byHour()).toEqual([0, 0, 3, 3, 2, 1, 1, 2, 2])
  await t.call(t.admin, 'freezeWorkspace', { until: '2027-03-01T12:30:00Z' })
  expect(await byHour()).toEqual([0, 0, 3, 3, 0, 0, 1, 2, 2])
})
