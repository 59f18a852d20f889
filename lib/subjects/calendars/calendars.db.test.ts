import { expect, test } from 'vitest'
import { DAY } from '@/lib/base/time'
import { createAlertsTest } from '@/test/alerts'
import { createTestStudio } from '@/test/studio'
import { keepCalendars } from './upkeep'

test('holidays and named days are skipped by name, and the past outlives a change of data', async () => {
  const t = await createTestStudio({ start: new Date('2027-07-13T12:00Z') })
  const french = { ...t.admin, locale: 'fr' as const }
  const office = { name: 'Office', holidays: { country: 'fr' }, days: '2027-07-15 # Bridge' }
  const { id: calendarId, holidayDays } = await t.call(t.admin, 'createCalendar', office)
  expect(holidayDays).toHaveLength(22)
  const terms = { cron: '0 9 * * *', timezone: 'Europe/Paris', calendarIds: [calendarId] }
  const { id, nextRunAt } = await t.addSchedule(await t.addAgent('writer'), terms)
  const explain = async (at: string, actor = t.admin) => (await t.call(actor, 'explainSchedule', { id, at })).message

  expect(nextRunAt).toBe('2027-07-16T07:00:00.000Z')
  const { next } = await t.call(t.admin, 'previewSchedule', terms)
  expect(next.slice(0, 3).map(({ note }) => note)).toEqual(['Day off: Bastille Day', 'Day off: Bridge', null])
  expect(await explain('2045-12-25T08:00Z', french)).toContain('Noël')

  await t.restart(DAY)
  await t.advance(1000)
  // An older version of the data had one holiday more, and lacked Christmas.
  const older = { holidayDays: { '2027-07-20': 'Abolished', '2040-01-01': '' }, holidayEdition: 'older' }
  await t.studio.db.calendar.update({ where: { id: calendarId }, data: older })
  await keepCalendars.run(t.studio)
  expect(await explain('2027-07-20T07:00Z')).not.toContain('day off')
  expect(await explain('2027-12-25T08:00Z')).toContain('Christmas Day')
  expect(await explain('2027-07-14T07:00Z')).toContain('Bastille Day')
  expect(await explain('2027-07-14T07:00Z', french)).toContain('Fête')
})

test('edits keep names and the other half, and a list that runs out says so once', async () => {
  const { t, inbox, wait } = await createAlertsTest()
  const [creator, other] = [await t.addMember('member'), await t.addMember('member')]
  const { id } = await t.call(creator, 'createCalendar', { name: 'Closures', days: '2027-03-10 Audit' })
  await t.call(creator, 'createCalendar', { name: 'Unused', days: '2027-03-10' })
  const update = (edit: object) => t.call(creator, 'updateCalendar', { id, ...edit })
  expect(await update({ days: ['2027-03-10', '2027-03-20'] })).toMatchObject({
    dayNames: { '2027-03-10': 'Audit' },
    runsOut: true,
  })
  await expect(update({ days: [] })).rejects.toMatchObject({ key: 'calendars.read.nothing' })
  await t.addSchedule(await t.addAgent('writer'), { cron: '0 9 1 * *', calendarIds: [id] })

  for (const _ of ['first', 'again']) {
    await keepCalendars.run(t.studio)
    await wait()
  }
  const told = [{ title: 'The calendar “Closures” runs out of days off', groups: [{ link: '/w/acme/calendars' }] }]
  expect([await inbox(creator), await inbox(), await inbox(other)]).toMatchObject([told, told, []])

  const base = { holidays: null }
  await update({ base, holidays: { country: 'DE', region: 'by' } })
  await expect(update({ base, holidays: { country: 'FR' } })).rejects.toMatchObject({ code: 'conflict' })
  expect(await update({ base, holidays: null, days: [] })).toMatchObject({
    holidays: { country: 'DE', region: 'BY' },
    dayNames: {},
    runsOut: false,
  })
  await wait()
  expect(await inbox(creator)).toEqual([])
})
