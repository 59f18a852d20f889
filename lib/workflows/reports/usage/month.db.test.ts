import { join } from 'node:path'
import { expect, test } from 'vitest'
import { DAY } from '@/lib/base/time'
import { takeBackup } from '@/lib/workflows/operations/backup'
import { restoreBackup } from '@/lib/workflows/operations/restore'
import { deleteOldRuns } from '@/lib/workflows/operations/retention-sql'
import { callAsAgent, connectAgents, quickAgent, startJob } from '@/test/remote'
import { createEmptyStorage, createScratchFolder, createStoredStudio, reopen, transferOf } from '@/test/stored-data'
import { createTestStudio } from '@/test/studio'

test('a cost that is reported after its month counts where the cap counts it, and lasts through a restore', async () => {
  const { t, storage } = await createStoredStudio(new Date('2027-03-31T12:00:30Z'))
  const call = (name, input = {}) => t.call(t.admin, name, input)
  await connectAgents(t, [quickAgent('writer', { billingCatalog: [{ sku: 'call', unit: 'minute' }] })])
  await call('updateWorkspace', { maxCostPerMonth: 10 })
  const id = await startJob(t, 'writer')
  await expect.poll(() => call('getRun', { id })).toMatchObject({ state: 'succeeded' })
  const report = (key: string, agent_cost_usd: string) =>
    callAsAgent(t, 'billing/consumption/', {
      agent_slug: 'writer',
      records: [{ sku: 'call', job_id: id, idempotency_key: key, quantity: '1', agent_cost_usd }],
    })
  expect(await call('getCostEstimate', { agent: 'writer' })).toMatchObject({ cost: null, unpricedRuns: 1 })

  await report('in March', '0.1')
  await t.jump(10 * DAY)
  await report('in April', '0.2')
  await report('in April again', '0.4')

  const month = {
    runs: 0,
    cost: 0.6,
    cap: 10,
    left: 9.4,
    forecast: expect.closeTo(1.89, 1),
    lastMonth: { runs: 1, cost: 0.1 },
  }
  expect(await call('getMonthSpending')).toMatchObject(month)
  expect(await call('getCostEstimate', { agent: 'writer', jobs: 30 })).toMatchObject({
    ...{ basis: 'agent', costPerJob: 0.7, cost: 21 },
    cap: { of: 'workspace', amount: 10, left: 9.4 },
  })
  for (const by of ['mission', 'agent', 'schedule', 'model']) {
    expect((await call('getUsage', { by })).items).toMatchObject([{ runs: 1, cost: 0.7 }])
    expect((await call('getUsage', { by, from: '2027-04-10' })).items).toMatchObject([{ runs: 0, cost: 0.6 }])
    expect((await call('getUsage', { by, to: '2027/3/31' })).items).toMatchObject([{ runs: 1, cost: 0.1 }])
  }
  await expect(call('getUsage', { from: '2027-04-02', to: '2027-04-01' })).rejects.toMatchObject({
    code: 'invalid_input',
  })

  const member = await t.addMember('member')
  const ids = (await call('getUsage')).items.map((item) => item.id)
  expect(await t.call(member, 'getMonthSpending', {})).toMatchObject({ cost: 0, cap: null })
  expect(await t.call(member, 'getCostEstimate', { agent: 'writer' })).toMatchObject({ basis: null, cost: null })
  expect((await t.call(member, 'listSpending', { by: 'mission', ids })).items).toMatchObject([{ cost: 0 }])
  expect((await call('listSpending', { by: 'mission', ids })).items).toMatchObject([{ cost: 0.6 }])

  const now = t.clock.now()
  expect(await deleteOldRuns(t.studio.db, now, 10)).toBe(1)
  const { file } = await takeBackup(transferOf(storage, now), join(await createScratchFolder(), 'backup.gz'))
  const target = await createEmptyStorage()
  await restoreBackup(transferOf(target, now), file)
  expect(await (await reopen(target, now)).get('/api/usage/month', t.apiKey)).toMatchObject(month)
})

test('a start that is sent again in the next month leaves its cost in the month that was charged', async () => {
  const t = await createTestStudio({ start: new Date('2027-03-31T23:59:58Z') })
  const agent = await t.addAgent('writer')
  agent.onStart = () => (agent.starts.length === 1 ? 'lose_answer' : { status: 'running' })
  await t.addSchedule(agent, { cron: null, at: '2027-03-31T23:59:59Z' })
  await t.advance(1500)
  await t.studio.db.run.updateMany({ data: { usageCost: 0.5 } })
  await t.advance(2000)
  expect(agent.starts.map(({ at }) => at.getUTCMonth())).toEqual([2, 3])
  expect(await t.call(t.admin, 'getMonthSpending', {})).toMatchObject({ cost: 0, lastMonth: { cost: 0.5 } })
})
