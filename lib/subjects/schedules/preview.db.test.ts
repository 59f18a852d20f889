import { expect, test } from 'vitest'
import { createRest } from '@/test/rest'
import { createTestStudio } from '@/test/studio'

const start = new Date('2027-03-01T08:00:00Z')
const LAST_FRIDAY = { cron: '0 18 * * 5L', timezone: 'Europe/Paris' }

test('a cron preview gives the sentence and the next runs, through a clock change', async () => {
  const t = await createTestStudio({ start })
  const query = new URLSearchParams({
    cron: ' 30 2 * * * ',
    timezone: 'europe/paris',
    after: '2027-03-27T00:00:00Z',
    count: '3',
  })
  expect(await createRest(t.origin, t.apiKey)(`GET /api/cron/preview?${query}`)).toMatchObject({
    cron: '30 2 * * *',
    timezone: 'Europe/Paris',
    description: 'At 02:30, every day',
    next: ['2027-03-27T01:30:00.000Z', '2027-03-28T01:00:00.000Z', '2027-03-29T00:30:00.000Z'],
    warnings: [{ code: 'clock_moves' }],
  })
})

test('a preview that cannot be made names the field at fault', async () => {
  const t = await createTestStudio({ start })
  const api = createRest(t.origin, t.apiKey)
  for (const [query, field] of [
    ['cron=61+*+*+*+*&timezone=UTC', 'cron'],
    ['cron=@daily&timezone=Mars', 'timezone'],
    ['cron=@daily&timezone=UTC&count=1001', 'count'],
  ]) {
    await expect(api(`GET /api/cron/preview?${query}`)).rejects.toThrow(new RegExp(`400: .*"field":"${field}"`))
  }
})

test('days off and clock changes are marked among five real runs', async () => {
  const t = await createTestStudio({ start })
  const { id } = await t.call(t.admin, 'createCalendar', {
    name: 'Holidays',
    days: '2027-03-26\n2027-12-31\n2027-05-01',
  })
  const query = new URLSearchParams({ ...LAST_FRIDAY, calendarIds: id })
  const { next, warnings } = await createRest(
    t.origin,
    t.apiKey,
  )<'previewSchedule'>(`GET /api/schedules/preview?${query}`)
  expect(next).toHaveLength(6)
  expect(next.slice(0, 3)).toEqual(
    [
      { at: '2027-03-26T17:00:00.000Z', reason: 'excluded', note: 'Day off', dayOff: true, clockChange: false },
      { at: '2027-04-30T16:00:00.000Z', reason: null, note: null, dayOff: false, clockChange: true },
      { at: '2027-05-28T16:00:00.000Z', reason: null, note: null, dayOff: false, clockChange: false },
    ].map((each) => ({ ...each, slot: each.at })),
  )
  expect(warnings).toEqual([{ code: 'days_off', message: expect.stringMatching(/2 of its days .* March 26, 2027/) }])
})

test("a long holiday does not hide the next real run, and another workspace's has no effect", async () => {
  const t = await createTestStudio({ start })
  const { id } = await t.call(t.admin, 'createCalendar', { name: 'March', days: '2027-03-01..2027-03-31' })
  const query = { cron: '* * * * *', timezone: 'Asia/Tokyo', calendarIds: [id] }
  const { next } = await t.call(t.admin, 'previewSchedule', query)
  expect(next.filter(({ dayOff }) => dayOff)).toHaveLength(3)
  expect(next.find(({ dayOff }) => !dayOff)?.at).toBe('2027-03-31T15:00:00.000Z')

  const elsewhere = await t.call(await t.addWorkspace('other'), 'previewSchedule', query)
  expect(elsewhere.next[0]).toMatchObject({ at: '2027-03-01T08:01:00.000Z', dayOff: false })
})

test('only the runs between the start and the end are shown', async () => {
  const t = await createTestStudio({ start })
  const bounds = { startsAt: '2027-04-30T16:00:00Z', endsAt: '2027-06-01T00:00:00Z' }
  const { next } = await t.call(t.admin, 'previewSchedule', { ...LAST_FRIDAY, ...bounds })
  expect(next.map(({ at }) => at)).toEqual(['2027-04-30T16:00:00.000Z', '2027-05-28T16:00:00.000Z'])
})

test('it asks how long a job takes when the agent cannot be followed and its timeout covers the next slot', async () => {
  const t = await createTestStudio({ start })
  await t.addAgent('silent', { syncAction: null, timeoutSeconds: 3600 })
  await t.addAgent('followed', { syncAction: 'job.sync', timeoutSeconds: 3600 })
  async function outcome(agent: string, cron: string, timeoutSeconds?: number) {
    const { asksDuration, warnings } = await t.call(t.admin, 'previewSchedule', {
      agent,
      cron,
      timezone: 'UTC',
      timeoutSeconds,
    })
    return [asksDuration, warnings.map(({ code }) => code)]
  }
  expect(await outcome('silent', '*/15 * * * *')).toEqual([true, ['unfollowed']])
  expect(await outcome('silent', '*/15 * * * *', 300)).toEqual([true, []])
  expect(await outcome('silent', '@daily')).toEqual([false, []])
  expect(await outcome('followed', '*/15 * * * *')).toEqual([false, []])
})
