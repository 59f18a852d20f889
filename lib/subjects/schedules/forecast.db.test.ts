import { range } from 'es-toolkit'
import { expect, test } from 'vitest'
import { DAY, HOUR, MINUTE } from '@/lib/base/time'
import { historyOf, setSchedulable } from '@/test/history'
import { createTestStudio, type TestStudio } from '@/test/studio'

const at = (dayAndTime: string): string => new Date(`2027-03-${dayAndTime}Z`).toISOString()
const comingUp = async (t: TestStudio) =>
  (await t.call(t.admin, 'getOverview', {})).next.map(({ name, at }) => `${name} ${at.slice(8, 16)}`)
const explain = (t: TestStudio, id: string, dayAndTime: string) =>
  t.call(t.admin, 'explainSchedule', { id, at: at(dayAndTime) })

test('Coming up looks past days off, and knows spreads, pauses, freezes and disabled agents', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer')
  const { id: today } = await t.call(t.admin, 'createCalendar', { name: 'Today', days: '2027-03-01' })
  const { id, missionId } = await t.addSchedule(agent, { name: 'Real', cron: '0 15 * * *' })
  for (const _ of range(30))
    await t.addSchedule(agent, { name: 'Off', cron: '0 9 * * *', calendarIds: [today], missionId })
  const { id: pausedId } = await t.addSchedule(agent, { name: 'Paused', cron: '0 * * * *', missionId })
  await t.call(t.admin, 'pauseSchedule', { id: pausedId, until: at('01T11:30') })
  await t.addSchedule(await t.addAgent('idle', { enabled: false }), { name: 'Disabled', missionId })
  expect((await comingUp(t)).slice(0, 3)).toEqual(['Paused 01T12:00', 'Real 01T15:00', 'Off 02T09:00'])

  await t.call(t.admin, 'freezeWorkspace', { until: at('01T15:30') })
  expect((await comingUp(t)).slice(0, 2)).toEqual(['Paused 01T16:00', 'Off 02T09:00'])
  const frozen = { at: at('01T15:00'), reason: 'frozen', note: 'Workspace frozen' }
  expect(await t.call(t.admin, 'getSchedule', { id })).toMatchObject({ nextRunAt: at('02T15:00'), nextSkip: frozen })
  const query = { cron: '0 15 * * *', timezone: 'UTC', scheduleId: id }
  expect((await t.call(t.admin, 'previewSchedule', query)).next.slice(0, 2)).toMatchObject([frozen, { reason: null }])
  await t.call(t.admin, 'freezeWorkspace', {})
  expect(await t.call(t.admin, 'getSchedule', { id })).toMatchObject({ nextRunAt: null, nextSkip: frozen })
  expect((await t.call(t.admin, 'previewSchedule', query)).next.map(({ reason }) => reason)).toEqual(
    Array(5).fill('frozen'),
  )
  expect(await comingUp(t)).toEqual([])
})

test('a spread run is the next run until it starts, and both of its minutes are explained', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer')
  let schedule = await t.addSchedule(agent, { cron: '1 8 * * *', spreadSeconds: 3600 })
  // The spread is drawn from the id, and this needs one of at least a minute.
  while (schedule.nextRunAt < at('01T08:02')) {
    await t.call(t.admin, 'deleteSchedule', { id: schedule.id })
    schedule = await t.addSchedule(agent, { cron: '1 8 * * *', spreadSeconds: 3600 })
  }
  const { id, nextRunAt } = schedule
  await t.advance(MINUTE)
  expect(await t.call(t.admin, 'getSchedule', { id })).toMatchObject({ nextRunAt })
  expect((await t.call(t.admin, 'getOverview', {})).next).toMatchObject([{ at: nextRunAt }])
  expect((await t.call(t.admin, 'getTimeline', {})).items[0]?.marks).toMatchObject([{ at: nextRunAt, kind: 'coming' }])
  const delayed = { dueAt: nextRunAt, message: expect.stringMatching(/Its spread delays it by \d+ min \d+ s\./) }
  expect(await explain(t, id, '01T08:01')).toMatchObject({ outcome: 'upcoming', ...delayed })

  await t.jump(Date.parse(nextRunAt) - t.clock.now().getTime())
  await t.advance(1)
  expect(await explain(t, id, '01T08:01')).toMatchObject({ outcome: 'ran', ...delayed })
  expect((await explain(t, id, nextRunAt.slice(8, 16))).message).toMatch(/The spread moves the run of .*08:01/)
})

test('pauses say truly when they end, in bulk too, and no edit leaves a schedule without a slot', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer')
  const { id: today } = await t.call(t.admin, 'createCalendar', { name: 'Today', days: '2027-03-01' })
  const { id } = await t.addSchedule(agent, { cron: '0 9 * * *', calendarIds: [today], endsAt: at('20T00:00') })
  const view = () => t.call(t.admin, 'getSchedule', { id })
  const pauseAll = (until?: string) => t.call(t.admin, 'pauseSchedules', { which: {}, until })
  await expect(t.call(t.admin, 'updateSchedule', { id, cron: '@yearly' })).rejects.toMatchObject({
    details: { field: 'endsAt' },
  })

  await pauseAll(at('10T00:00'))
  expect(await view()).toMatchObject({ nextRunAt: at('10T09:00'), pause: { until: at('10T00:00') } })
  expect(await pauseAll()).toMatchObject({ changed: 1, alreadySo: 0 })
  expect(await pauseAll(at('05T00:00'))).toMatchObject({ changed: 0, alreadySo: 1 })
  expect(await view()).toMatchObject({ nextRunAt: null, pause: { until: null } })
  expect(await t.call(t.admin, 'resumeSchedules', { which: {} })).toMatchObject({ firstRunAt: at('02T09:00') })

  await pauseAll(at('10T00:00'))
  await setSchedulable(t, agent, false)
  expect(await view()).toMatchObject({ nextRunAt: null, pause: { until: null } })
  expect(await explain(t, id, '11T09:00')).toMatchObject({ outcome: 'paused', reason: 'capability_withdrawn' })
  expect(await t.call(t.admin, 'listSchedules', { schedulable: true })).toMatchObject({ total: 0 })
  await setSchedulable(t, agent, true)
  expect(await t.call(t.admin, 'listSchedules', { schedulable: true })).toMatchObject({ total: 1 })
})

test('days off and freezes inside an outage are recorded as such, and flag nothing', async () => {
  const t = await createTestStudio()
  const { id: days } = await t.call(t.admin, 'createCalendar', { name: 'Off', days: '2027-03-02' })
  const { id } = await t.addSchedule(await t.addAgent('writer'), { cron: '0 * * * *', calendarIds: [days] })
  await t.call(t.admin, 'freezeWorkspace', { until: at('02T00:00') })
  await t.restart(39.5 * HOUR)
  expect(await historyOf(t, { id })).toEqual(['09:00-23:00 skipped frozen', '00:00-23:00 skipped excluded'])
  expect(await explain(t, id, '02T12:00')).toMatchObject({ outcome: 'skipped', reason: 'excluded' })
  expect(await t.call(t.admin, 'getSchedule', { id })).toMatchObject({ trouble: null })

  // As an upgrade leaves them, and after an edit, so that the count must use the timing that they had.
  await t.call(t.admin, 'updateSchedule', { id, cron: '@yearly' })
  await t.studio.db.run.updateMany({ data: { slotCount: 0 } })
  await t.restart()
  expect((await t.call(t.admin, 'listRuns', {})).items.map(({ slotCount }) => slotCount)).toEqual([24, 15])
  expect(await t.call(t.admin, 'getRunTotals', {})).toMatchObject({ runs: 39 })
})

test('explain steps through the slots that existed, and calls pruned only what was', async () => {
  const t = await createTestStudio()
  const { id } = await t.addSchedule(await t.addAgent('writer'), { cron: '0 9 * * *', endsAt: at('04T00:00') })
  await t.restart(DAY)
  await t.call(t.admin, 'updateSchedule', { id, cron: '30 7 * * *' })
  const steps = async (dayAndTime: string) => {
    const { previousSlot, isSlot, nextSlot } = await explain(t, id, dayAndTime)
    return [previousSlot, isSlot, nextSlot]
  }
  expect(await steps('01T07:30')).toEqual([null, false, at('01T09:00')])
  expect(await steps('01T09:00')).toEqual([null, true, at('03T07:30')])
  expect(await steps('03T07:30')).toEqual([at('01T09:00'), true, null])

  await t.studio.db.run.deleteMany()
  expect(await explain(t, id, '01T09:00')).toMatchObject({ outcome: 'unrecorded' })
  await t.restart(2 * HOUR)
  expect(await explain(t, id, '01T09:00')).toMatchObject({ outcome: 'pruned' })
})

test('a slot that ran while the clock was ahead is not promised again', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('writer')
  const { id } = await t.addSchedule(agent, { cron: '0 7 * * *' })
  await t.stepClock(26 * HOUR)
  await t.advance(12_000)
  await t.stepClock(-26 * HOUR)
  await t.advance(12_000)
  expect(agent.starts).toHaveLength(1)
  expect(await t.call(t.admin, 'getSchedule', { id })).toMatchObject({
    nextRunAt: at('03T07:00'),
    nextSkip: { at: at('02T07:00'), reason: 'already_run' },
  })
  expect((await explain(t, id, '02T07:00')).message).toMatch(
    /succeeded\. It already ran while Studio’s clock was ahead/,
  )
})
