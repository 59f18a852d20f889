import { randomUUID } from 'node:crypto'
import { range } from 'es-toolkit'
import { expect, test } from 'vitest'
import { MINUTE, SECOND } from '@/lib/base/time'
import { callAsAgent, connectAgents, quickAgent, startJob, untilStopped } from '@/test/remote'
import { createTestStudio } from '@/test/studio'

const billingCatalog = [
  { sku: 'text', unit: 'token' },
  { sku: 'call', unit: 'minute' },
]

const runOf = (t, id) => t.call(t.admin, 'getRun', { id })
const usageOf = async (t) => (await t.call(t.admin, 'getAgent', { name: 'writer' })).usage
const record = (job_id, idempotency_key, quantity, more?) => ({
  sku: 'text',
  job_id,
  idempotency_key,
  quantity,
  ...more,
})
const report = (t, records, key?) => callAsAgent(t, 'billing/consumption/', { agent_slug: 'writer', records }, key)
const verdicts = ({ body }) => body.results.map(({ status, reason }) => reason ?? status)

async function startAndWait(t, name, state) {
  const id = await startJob(t, name)
  await expect.poll(() => runOf(t, id)).toMatchObject({ state })
  return id
}

test('answers each record in order, and counts only tokens, once per key', async () => {
  const t = await createTestStudio()
  await connectAgents(t, [quickAgent('writer', { billingCatalog }), quickAgent('neighbour')])
  const id = await startAndWait(t, 'writer', 'succeeded')
  const foreign = await startAndWait(t, 'neighbour', 'succeeded')

  await report(t, [record(id, 'minutes', '12.50', { sku: 'call', unit: 'minute' })])
  expect(await usageOf(t)).toMatchObject({ reported: false, tokensToday: null })

  const records = [
    record(id, 'a', '200', { unit: 'token', agent_cost_usd: '0E-6' }),
    record(id, 'a', '999'),
    record(id, 'b', '1E+3'),
    record(randomUUID(), 'c', '1'),
    record(foreign, 'd', '1'),
    record(id, 'e', '1', { sku: 'other' }),
    ...['0', '-5', 'many', '1E+19'].map((quantity) => record(id, quantity, quantity)),
  ]
  const answer = await report(t, records)
  expect(answer.body.results.map((each) => each.idempotency_key)).toEqual(records.map((each) => each.idempotency_key))
  expect(verdicts(answer)).toEqual([
    ...['accepted', 'duplicate', 'accepted', 'unknown_job', 'agent_mismatch', 'unknown_sku'],
    ...Array(4).fill('invalid_quantity'),
  ])
  expect(verdicts(await report(t, records))).toEqual(Array(records.length).fill('duplicate'))

  const racing = await Promise.all(range(5).map(() => report(t, [record(id, 'race', '30')])))
  expect(racing.flatMap(verdicts).sort()).toEqual(['accepted', ...Array(4).fill('duplicate')])
  expect([(await usageOf(t)).tokensToday, (await runOf(t, id)).tokens]).toEqual([1230, 1230])
})

test('the costs of accepted records count once, and only for a job that gives no total', async () => {
  const t = await createTestStudio()
  const priced = quickAgent('priced', { billingCatalog, run: async () => ({ cost: 2 }) })
  await connectAgents(t, [quickAgent('writer', { billingCatalog }), priced])
  const [id, silent, whole] = [
    await startAndWait(t, 'writer', 'succeeded'),
    await startAndWait(t, 'writer', 'succeeded'),
    await startAndWait(t, 'priced', 'succeeded'),
  ]
  const costing = (job, key, agent_cost_usd, sku = 'call') => record(job, key, '1', { sku, agent_cost_usd })

  await report(t, [costing(id, 'a', '0.1'), costing(id, 'a', '0.1'), costing(id, 'rejected', '5', 'other')])
  await report(t, [costing(id, 'b', '0.2'), costing(id, 'absurd', '1E+12'), costing(silent, 'c', 1e308)])
  await callAsAgent(t, 'billing/consumption/', { agent_slug: 'priced', records: [costing(whole, 'd', '1.5')] })

  const costs = await Promise.all([id, silent, whole].map(async (each) => (await runOf(t, each)).cost))
  expect(costs).toEqual([0.3, null, 2])
})

test("tokens are priced at an admin's price, and a job that passes its cap for one run is stopped", async () => {
  const t = await createTestStudio()
  await connectAgents(t, [quickAgent('writer', { billingCatalog, run: untilStopped })])
  const id = await startAndWait(t, 'writer', 'running')
  await report(t, [record(id, 'a', '1000')])
  expect(await runOf(t, id)).toMatchObject({ cost: null, unpricedTokens: 1000 })
  expect((await t.call(t.admin, 'listUnpricedAgents', {})).items).toMatchObject([{ name: 'writer' }])

  await t.call(t.admin, 'updateAgent', { name: 'writer', tokenPrice: '$100', maxCostPerRun: 0.3 })
  await t.call(t.admin, 'updateWorkspace', { maxCostPerMonth: 0.25 })
  await report(t, [record(id, 'b', '1000'), record(id, 'c', '1', { agent_cost_usd: '0.2' })])
  await t.advance(SECOND)
  await expect.poll(() => runOf(t, id)).toMatchObject({ reason: 'cost_budget', cost: 0.3, unpricedTokens: 1000 })
  await expect(t.call(t.admin, 'executeAgent', { name: 'writer' })).rejects.toMatchObject({ code: 'cost_budget' })
})

test('refuses a whole batch that is unreadable or not from the agent’s key', async () => {
  const t = await createTestStudio()
  await connectAgents(t, [quickAgent('writer', { billingCatalog })])
  const good = record(await startAndWait(t, 'writer', 'succeeded'), 'a', '1')
  const { key } = await t.call(t.admin, 'createKey', { kind: 'agent', name: 'Laptop' })

  expect((await report(t, [good], key)).status).toBe(403)
  expect((await report(t, Array(201).fill(good))).status).toBe(400)
  expect(await report(t, [good, {}])).toMatchObject({
    status: 400,
    body: { error: { field: 'records[1].idempotency_key' } },
  })
  expect(verdicts(await report(t, [good]))).toEqual(['accepted'])
})

test('a late report counts for its run, and for the day on which it arrives', async () => {
  const t = await createTestStudio({ start: new Date('2030-03-01T23:59:30Z') })
  const run = async ({ reportUsage }) => void (await reportUsage({ sku: 'text', quantity: 100 }))
  await connectAgents(t, [quickAgent('writer', { billingCatalog, run })])
  const id = await startAndWait(t, 'writer', 'succeeded')
  expect((await usageOf(t)).tokensToday).toBe(100)

  await t.advance(MINUTE)
  await report(t, [record(id, 'late', '40')])
  expect([(await usageOf(t)).tokensToday, (await runOf(t, id)).tokens]).toEqual([40, 140])
})

test('the report that spends the budget stops the running jobs, and refuses new ones', async () => {
  const t = await createTestStudio()
  const { calls } = await connectAgents(t, [quickAgent('writer', { billingCatalog, run: untilStopped })])
  await t.call(t.admin, 'updateAgent', { name: 'writer', limits: { maxTokensPerDay: 1000 } })
  const ids = [await startAndWait(t, 'writer', 'running'), await startAndWait(t, 'writer', 'running')]
  const stopped = () => calls.filter(({ action }) => action === 'job.stop').map(({ job_id }) => job_id)

  await report(t, [record(ids[0], 'a', '999')])
  await t.advance(5 * SECOND)
  expect(stopped()).toEqual([])

  await report(t, [record(ids[0], 'b', '1')])
  await t.advance(5 * SECOND)
  for (const id of ids)
    await expect.poll(() => runOf(t, id)).toMatchObject({ state: 'cancelled', reason: 'token_budget' })
  expect(stopped().sort()).toEqual(ids.sort())
  await expect(startJob(t, 'writer')).rejects.toMatchObject({ code: 'token_budget' })
})
