import { expect, test } from 'vitest'
import { createTestStudio } from '@/test/studio'
import { applyAtStart } from './at-start'
import { readConfig } from './read'

const fileWith = (region: string) => `calendars:
  - name: Office
    holidays: {country: FR, region: ${region}}
    days: [2027-03-02, '2027-12-24 # Eve']
agents:
  - name: writer
    schedule: {cron: '0 9 2 3 *', calendars: [office]}
`

test('a file creates and changes its calendars, exports them, and a start undoes no edit', async () => {
  const t = await createTestStudio()
  await t.addAgent('writer')
  const apply = (yaml: string, dryRun = false) => t.call(t.admin, 'applyConfig', { yaml, dryRun })
  const start = (yaml: string) => applyAtStart(t.studio, readConfig(yaml, { now: t.studio.clock.now(), env: {} }))
  const calendars = async () => (await t.call(t.admin, 'listCalendars', {})).items

  await expect(apply(fileWith('Moselle'))).rejects.toThrow(/^Line 3.*“Moselle”/)
  await expect(apply(fileWith('57').replace('03-02', '02-30'))).rejects.toThrow(/^Line 4.*does not exist/)
  expect((await apply(fileWith('57'), true)).changes[0]).toMatchObject({ action: 'add', kind: 'calendar' })
  expect(await calendars()).toEqual([])

  await apply(fileWith('57'))
  const [{ id, ...made }] = await calendars()
  expect(made).toMatchObject({ holidays: { region: '57' }, dayNames: { '2027-12-24': 'Eve' }, scheduleCount: 1 })
  expect((await t.call(t.admin, 'listSchedules', {})).items[0].nextRunAt).toBe('2028-03-02T09:00:00.000Z')
  const { yaml } = await t.call(t.admin, 'exportConfig', {})
  expect(yaml).toContain('2027-12-24 # Eve')
  expect(await apply(yaml)).toMatchObject({ applied: false, changes: [] })

  await start(fileWith('57'))
  await t.call(t.admin, 'updateCalendar', { id, holidays: { country: 'BE' } })
  await start(fileWith('57'))
  expect(await calendars()).toMatchObject([{ holidays: { country: 'BE' } }])
  await start(fileWith('67'))
  expect(await calendars()).toMatchObject([{ id, holidays: { country: 'FR', region: '67' } }])

  // The engine's own next slot counts the days of a calendar that came in the same file.
  await apply(`calendars: [{name: Closed, days: [2027-03-31]}]
agents: [{name: writer, schedule: {cron: '0 9 LWD * *', calendars: [Closed]}}]`)
  const { nextSlotAt } = await t.studio.db.schedule.findFirstOrThrow({ where: { cron: '0 9 LWD * *' } })
  expect(nextSlotAt).toEqual(new Date('2027-03-30T09:00:00Z'))
})
