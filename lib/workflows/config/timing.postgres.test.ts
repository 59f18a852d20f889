import { expect, test } from 'vitest'
import { MINUTE } from '@/lib/base/time'
import { createTestStudio } from '@/test/studio'

const fileOf = (collect: string, report = 'after: collect') => `
agents:
  - name: writer
    schedules:
      - { name: report, ${report} }
      - { name: launch, at: '2027-06-01T10:00:00+02:00', timezone: Europe/Paris }
  - name: reader
    schedules:
      - { name: Collect, ${collect} }
`

test('a file declares every kind of timing, exports it, and changes nothing when applied again', async () => {
  const t = await createTestStudio()
  const apply = (yaml: string) => t.call(t.admin, 'applyConfig', { yaml })
  const stored = async () => (await t.call(t.admin, 'listSchedules', {})).items
  const file = fileOf('every: 2 Weeks, onDayOff: After')
  await apply(file)
  const [collect, launch, report] = await stored()
  expect(collect).toMatchObject({ every: '2w', startsAt: '2027-03-01T08:01:00.000Z', onDayOff: 'after' })
  expect([launch.at, report.after]).toEqual(['2027-06-01T08:00:00.000Z', collect.id])

  await t.advance(2 * MINUTE)
  const { yaml } = await t.call(t.admin, 'exportConfig', {})
  expect(yaml).toContain('after: reader/Collect')
  expect([(await apply(file)).changes, (await apply(yaml)).changes]).toEqual([[], []])

  // Only one agent changes here, and it names a schedule of the other.
  await apply(fileOf('after: writer/launch'))
  expect((await stored())[0]).toMatchObject({ every: null, after: launch.id, startsAt: null })
  await expect(apply(fileOf('after: report'))).rejects.toThrow('cycle')
  await expect(apply(fileOf('every: 2w', 'after: colect'))).rejects.toThrow('No schedule of this file')
})

test('two edits at once cannot each add half of a cycle', async () => {
  const t = await createTestStudio()
  const [one, other] = [await t.addSchedule(await t.addAgent('one')), await t.addSchedule(await t.addAgent('other'))]
  for (let round = 0; round < 5; round++) {
    const edits = await Promise.allSettled([
      t.call(t.admin, 'updateSchedule', { id: one.id, after: other.id }),
      t.call(t.admin, 'updateSchedule', { id: other.id, after: one.id }),
    ])
    expect(edits.map(({ reason }) => reason?.key).sort()).toEqual(['timing.refusal.cycle', undefined])
    for (const { id } of [one, other]) await t.call(t.admin, 'updateSchedule', { id, cron: '@daily' })
  }
})
