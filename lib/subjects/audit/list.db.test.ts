import { expect, test } from 'vitest'
import { MINUTE } from '@/lib/base/time'
import { createTestStudio } from '@/test/studio'

test('the log filters by action, person, subject and time, and pages through entries of one instant', async () => {
  const t = await createTestStudio()
  const owner = await t.addMember('member')
  const { id } = await t.addSchedule(await t.addAgent('writer'), { cron: '0 0 * * *' }, owner)
  await t.advance(MINUTE)
  await t.call(t.admin, 'pauseSchedule', { id })
  await t.call(owner, 'resumeSchedule', { id })
  const actions = async (filter: object) =>
    (await t.call(t.admin, 'listAudit', filter)).items.map(({ action }) => action)

  expect(await actions({ subjectId: id })).toEqual(['schedule.resumed', 'schedule.paused', 'schedule.created'])
  expect(await actions({ action: ' Schedule.Paused ' })).toEqual(['schedule.paused'])
  expect(await actions({ authorId: owner.userId, from: t.clock.now().toISOString() })).toEqual(['schedule.resumed'])

  const paged: string[] = []
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const page = await t.call(t.admin, 'listAudit', { limit: 1, cursor })
    paged.push(...page.items.map(({ action }) => action))
    cursor = page.nextCursor
  }
  expect(paged).toEqual(await actions({}))
})

test("admins read it all, and others only their own schedules' entries, with names for ids", async () => {
  const t = await createTestStudio()
  const [owner, stranger] = [await t.addMember('member'), await t.addMember('member')]
  const { id: subjectId } = await t.addSchedule(await t.addAgent('writer'), {}, owner)
  expect((await t.call(owner, 'listAudit', { subjectId })).items).toHaveLength(1)
  await expect(t.call(owner, 'listAudit', {})).rejects.toMatchObject({ code: 'forbidden' })
  await expect(t.call(stranger, 'listAudit', { subjectId })).rejects.toMatchObject({ code: 'forbidden' })
  expect((await t.call(await t.addWorkspace('other'), 'listAudit', { subjectId })).items).toEqual([])

  const old = await t.call(owner, 'createCalendar', { name: 'Old days', days: ['2030-12-25'] })
  const kept = await t.call(owner, 'createCalendar', { name: 'New days', days: ['2030-12-26'] })
  for (const { id } of [old, kept]) await t.call(owner, 'updateSchedule', { id: subjectId, calendarIds: [id] })
  await t.call(owner, 'deleteCalendar', { id: old.id })
  const [latest] = (await t.call(owner, 'listAudit', { subjectId })).items
  expect(latest?.facts).toEqual([{ label: 'Days off', value: ['Old days', ' → ', 'New days'] }])
})
