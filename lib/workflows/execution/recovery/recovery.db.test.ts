import { expect, test } from 'vitest'
import { DAY, MINUTE, SECOND } from '@/lib/base/time'
import { createTestStudio } from '@/test/studio'

test('failed and missed slots run again in order, each with its own date, and only once', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('daily')
  agent.onStart = () => ({ status: 'failed', cost: 0.5 })
  const terms = { cron: '1 8 * * *', missed: 'none', input: { day: '{{studio.date}}' } }
  const { id: scheduleId } = await t.addSchedule(agent, terms)
  await t.advance(MINUTE)
  await t.restart(8 * DAY + 5 * MINUTE)
  await t.advance(2 * SECOND)
  const range = { from: '2027-02-27T00:00:00Z', to: '2027-03-20T00:00:00Z' }
  const preview = (more = {}) => t.call(t.admin, 'previewBackfill', { ...range, ...more })
  const create = (request) => t.call(t.admin, 'createBackfill', request)

  expect(await preview()).toMatchObject({ jobs: 9, cost: 4.5, unpricedJobs: 0, more: false })
  expect((await preview({ from: '2027-03-08T00:00:00Z' })).slots).toMatchObject([{ reason: 'missed' }, { cost: 0.5 }])
  expect((await preview({ scheduleId, include: 'all' })).jobs).toBe(11)
  for (const slot of ['2027-03-03T09:00:00Z', '2027-03-10T08:01:00Z']) {
    await expect(create({ slots: [{ scheduleId, slot }] })).rejects.toThrow('not a past scheduled time')
  }

  agent.onStart = () => ({ status: 'running' })
  const { id } = await create({ range, idempotencyKey: 'once' })
  expect((await create({ range, idempotencyKey: 'once' })).id).toBe(id)
  await expect(create({ range })).rejects.toThrow('nothing to run again')
  await expect(create({ slots: [{ scheduleId, slot: '2027-03-03T08:01:00Z' }] })).rejects.toThrow('already')

  const days = () => agent.starts.slice(1).map(({ input }) => input.day)
  for (const status of ['succeeded', 'failed']) {
    await t.advance(2 * SECOND)
    await t.restart()
    const started = days().length
    agent.jobs.set(agent.starts.at(-1).id, { status })
    await t.advance(10 * SECOND)
    expect(days()).toHaveLength(started + 1)
  }
  expect(await t.call(t.admin, 'triggerSchedule', { id: scheduleId })).toMatchObject({ status: 'started' })
  const { items } = await t.call(t.admin, 'listBackfills', {})
  expect(items).toMatchObject([{ id, jobs: 9, succeeded: 1, unsuccessful: 1, running: 1, waiting: 6 }])
  expect(await t.call(t.admin, 'cancelBackfill', { id })).toMatchObject({ running: 1, waiting: 0, unsuccessful: 7 })
  for (const job of agent.starts) agent.jobs.set(job.id, { status: 'succeeded' })
  await t.advance(40 * SECOND)
  expect(days()).toEqual(['2027-03-01', '2027-03-02', '2027-03-03', '2027-03-09'])
  expect((await preview()).jobs).toBe(7)

  // A dialog that was opened before these were made good does not run them a second time.
  const slots = ['01', '02'].map((day) => ({ scheduleId, slot: `2027-03-${day}T08:01:00Z` }))
  await expect(create({ slots: [slots[0]] })).rejects.toThrow('made good')
  expect((await create({ slots })).runs).toMatchObject([{ slot: '2027-03-02T08:01:00.000Z' }])
  expect((await create({ slots, include: 'all' })).runs).toMatchObject([{ slot: '2027-03-01T08:01:00.000Z' }])

  const second = await create({ range })
  await t.call(t.admin, 'pauseSchedule', { id: scheduleId })
  expect((await t.call(t.admin, 'getBackfill', { id: second.id })).waiting).toBe(0)
})

test('a long range is run a part at a time, and a pile-up is spread only where the person may edit', async () => {
  const t = await createTestStudio()
  const agent = await t.addAgent('busy')
  const { id: scheduleId } = await t.addSchedule(agent, { cron: '* * * * *', missed: 'none' })
  await t.restart(300 * MINUTE)
  await t.call(t.admin, 'pauseSchedule', { id: scheduleId })
  const range = { from: '2027-03-01T00:00:00Z', to: '2027-03-01T12:00:00Z' }
  await expect(t.call(t.admin, 'createBackfill', { range })).rejects.toThrow('more than 200')
  const { slots, more } = await t.call(t.admin, 'previewBackfill', range)
  expect([slots.length, more]).toEqual([200, true])
  await t.call(t.admin, 'createBackfill', { slots: slots.map(({ slot }) => ({ scheduleId, slot })) })
  expect(await t.call(t.admin, 'previewBackfill', range)).toMatchObject({ jobs: 40, more: false })

  const member = await t.addMember('member')
  const add = (terms, by) => t.addSchedule(agent, { cron: '0 18 * * *', ...terms }, by)
  const own = [await add(), await add({ cron: '0 */6 * * *' })]
  await Promise.all([add({ cron: '1 18 * * *' }), add({ spreadSeconds: 60 })])
  await add({}, member)
  const spread = (dryRun) => t.call(t.admin, 'spreadSchedules', { at: '2027-03-01T18:00:00Z', dryRun })
  const foreseen = await spread(true)
  expect(foreseen).toMatchObject({ changed: 2, refused: [{ count: 1 }] })
  expect(foreseen.schedules.map(({ id }) => id).sort()).toEqual(own.map(({ id }) => id).sort())
  expect(await spread(false)).toEqual(foreseen)
  for (const { id, delaySeconds } of foreseen.schedules) {
    const { nextRunAt } = await t.call(t.admin, 'getSchedule', { id })
    expect(Date.parse(nextRunAt) - Date.parse('2027-03-01T18:00:00Z')).toBe(delaySeconds * SECOND)
  }
  expect((await spread(false)).changed).toBe(0)
})
