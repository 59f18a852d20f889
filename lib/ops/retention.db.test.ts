import { range } from 'es-toolkit'
import { v7 as newId } from 'uuid'
import { expect, test } from 'vitest'
import { DAY, later, MINUTE } from '@/lib/core/time'
import { insertRows } from '@/lib/db/sql/rows'
import { createTestStudio } from '@/lib/testing/studio'
import { PRUNE_BATCH, pruneRuns } from './retention'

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
  await pruneRuns.run({ ...t.studio, clock, settings: { ...t.studio.settings, retentionDays: undefined } })
  expect(await db.run.count()).toBe(2 * PRUNE_BATCH + 3)

  await t.jump(31 * DAY)
  const ids = kept.map((each) => each.id)
  expect(await db.run.findMany({ orderBy: { id: 'asc' } })).toMatchObject(ids.map((each) => ({ id: each })))
  expect(await db.usageRecord.findMany({ orderBy: { runId: 'asc' } })).toMatchObject(ids.map((runId) => ({ runId })))
  expect(await t.call(t.admin, 'explainSchedule', { id, at: run.dueAt.toISOString() })).toMatchObject({
    outcome: 'pruned',
  })
})
