import { range } from 'es-toolkit'
import { v7 as newId } from 'uuid'
import { expect, test } from 'vitest'
import { DAY, later, MINUTE } from '@/lib/base/time'
import { insertRows } from '@/lib/db/rows'
import { callAsAgent, connectAgents, quickAgent, registrationOf, startJob } from '@/test/remote'
import { createTestStudio } from '@/test/studio'
import { PRUNE_BATCH, pruneHistory } from './retention'

test('retention removes old closed runs with their usage, and says so when asked about their slots', async () => {
  const t = await createTestStudio({ settings: { retentionDays: 30 } })
  const { db } = t.studio
  const { id } = await t.addSchedule(await t.addAgent('writer'), { cron: '1 8 1 3 *' })
  await t.advance(MINUTE)
  const run = await db.run.findFirstOrThrow()
  const like = (columns: object) => ({ ...run, id: newId(), scheduledFor: null, ...columns })
  const kept = [like({ finishedAt: later(t.clock.now(), 2 * DAY) }), like({ state: 'timed_out', open: true })]
  await insertRows(db, 'runs', [...range(2 * PRUNE_BATCH).map(() => like({})), ...kept])
  const usage = { agentId: run.agentId, receivedAt: run.dueAt, sku: 'model', quantity: '1', unit: 'token' }
  await db.usageRecord.createMany({
    data: [run, ...kept].map(({ id: runId }) => ({ ...usage, runId, idempotencyKey: runId })),
  })

  const clock = { ...t.clock, now: () => later(run.dueAt, 100 * 365 * DAY) }
  await pruneHistory.run({ ...t.studio, clock, settings: { ...t.studio.settings, retentionDays: undefined } })
  expect(await db.run.count()).toBe(2 * PRUNE_BATCH + 3)

  await t.jump(31 * DAY)
  const ids = kept.map((each) => each.id)
  expect(await db.run.findMany({ orderBy: { id: 'asc' } })).toMatchObject(ids.map((each) => ({ id: each })))
  expect(await db.usageRecord.findMany({ orderBy: { runId: 'asc' } })).toMatchObject(ids.map((runId) => ({ runId })))
  expect(await t.call(t.admin, 'explainSchedule', { id, at: run.dueAt.toISOString() })).toMatchObject({
    outcome: 'pruned',
  })
})

test('retention removes what else has grown old, keeps what is in use, and counts no usage twice', async () => {
  const t = await createTestStudio({ settings: { retentionDays: 30 } })
  const { db } = t.studio
  const writer = quickAgent('writer', { billingCatalog: [{ sku: 'model', unit: 'token' }] })
  await callAsAgent(t, 'ctrl-events/', registrationOf('http://127.0.0.1:1', [writer]))
  await connectAgents(t, [writer])
  const jobId = await startJob(t, 'writer')
  await t.advance(MINUTE)
  await expect.poll(() => db.run.count({ where: { state: 'succeeded' } })).toBe(1)
  async function report(idempotency_key, job_id) {
    const records = [{ idempotency_key, job_id, sku: 'model', quantity: '5' }]
    return (await callAsAgent(t, 'billing/consumption/', { agent_slug: 'writer', records })).body.results[0].status
  }
  expect([await report('counted', jobId), await report('stray', newId())]).toEqual(['accepted', 'rejected'])
  const addYearly = (name) => t.addSchedule(writer, { name, cron: '0 0 1 1 *' })
  const [old, recent, live] = [await addYearly('Old'), await addYearly('Recent'), await addYearly('Live')]
  await t.call(t.admin, 'deleteSchedule', { id: old.id })

  await t.jump(20 * DAY)
  const receivedAt = t.clock.now()
  await report('recent stray', newId())
  await t.call(t.admin, 'deleteSchedule', { id: recent.id })
  expect([await db.registration.count(), await db.tokenDay.count()]).toEqual([2, 1])
  expect(await db.outage.findMany()).toMatchObject([{ endedAt: receivedAt }])

  await t.jump(12 * DAY)
  const { registrationId } = await db.agent.findFirstOrThrow()
  expect(await db.registration.findMany()).toMatchObject([{ id: registrationId }])
  expect(await db.usageRecord.findMany()).toMatchObject([{ receivedAt }])
  expect(await db.schedule.findMany({ orderBy: { id: 'asc' } })).toMatchObject([{ id: recent.id }, { id: live.id }])
  expect(await report('counted', jobId)).toBe('rejected')
  expect(await db.tokenDay.count()).toBe(0)

  await t.jump(19 * DAY)
  expect(await db.outage.count({ where: { endedAt: { lte: receivedAt } } })).toBe(0)
})
