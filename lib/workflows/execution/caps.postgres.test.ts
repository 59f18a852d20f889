import { expect, test } from 'vitest'
import { MINUTE, SECOND } from '@/lib/base/time'
import { applyAtStart } from '@/lib/workflows/config/at-start'
import { readConfig } from '@/lib/workflows/config/read'
import { historyOf } from '@/test/history'
import { callAsAgent, connectAgents, quickAgent, startJob } from '@/test/remote'
import { createTestStudio } from '@/test/studio'

test('a cap that another agent spends, or an admin lowers, stops a start that was pre-approved', async () => {
  const t = await createTestStudio()
  const call = (name, input = {}) => t.call(t.admin, name, input)
  await connectAgents(t, [quickAgent('spender', { billingCatalog: [{ sku: 'call', unit: 'minute' }] })])
  const id = await startJob(t, 'spender')
  await expect.poll(() => call('getRun', { id })).toMatchObject({ state: 'succeeded' })
  await call('updateWorkspace', { maxCostPerMonth: 1 })
  const writer = await t.addAgent('writer')
  const schedule = await t.addSchedule(writer)
  async function inLastMillisecond(change: () => Promise<unknown>): Promise<void> {
    await t.advance(MINUTE - (t.clock.now().getTime() % MINUTE) - 1)
    expect(await t.studio.db.preapprovedStarts.count()).toBe(1)
    await change()
    await t.advance(SECOND)
  }

  const records = [{ sku: 'call', job_id: id, idempotency_key: 'all', quantity: '1', agent_cost_usd: '1' }]
  await inLastMillisecond(() => callAsAgent(t, 'billing/consumption/', { agent_slug: 'spender', records }))
  await call('updateWorkspace', { maxCostPerMonth: 5 })
  await inLastMillisecond(() => call('updateWorkspace', { maxCostPerMonth: 0.5 }))
  await call('updateWorkspace', { maxCostPerMonth: 5 })
  await inLastMillisecond(() => call('updateMission', { id: schedule.missionId, maxCostPerMonth: 0 }))
  await call('updateMission', { id: schedule.missionId, maxCostPerMonth: 1 })
  await inLastMillisecond(() => call('updateWorkspace', { maxCostPerMonth: 2 }))

  const skipped = ['08:01', '08:02', '08:03'].map((time) => `${time} skipped cost_budget`)
  expect(await historyOf(t, schedule)).toEqual([...skipped, '08:04 succeeded'])
  expect(writer.starts).toHaveLength(1)
})

test("a start applies the caps that have changed in its file, and leaves an admin's later ones", async () => {
  const t = await createTestStudio()
  const call = (name, input = {}) => t.call(t.admin, name, input)
  const start = (yaml: string) => applyAtStart(t.studio, readConfig(`${yaml}\nagents: []`, { now: t.clock.now() }))
  const fileWith = (workspace: unknown, mission: unknown) =>
    `maxCostPerMonth: ${workspace}\nmissions: [{ name: Support, maxCostPerMonth: ${mission} }]`

  await start(fileWith(200, 50))
  const [{ id: missionId }] = (await call('listMissions')).items
  const caps = () => call('getCaps', { missionId })
  expect(await caps()).toMatchObject({ workspace: 200, mission: 50 })
  await call('updateWorkspace', { maxCostPerMonth: 300 })
  await start(fileWith(200, 60))
  expect(await caps()).toMatchObject({ workspace: 300, mission: 60 })
  await start('')
  expect(await caps()).toMatchObject({ workspace: 300, mission: 60 })
  expect(() => start(fileWith(-1, 60))).toThrow(/maxCostPerMonth/)
  await start(fileWith(100, null))
  expect(await caps()).toMatchObject({ workspace: 100, mission: null })
})
