import { createMcpHandler } from '@modelcontextprotocol/server'
import { sum } from 'es-toolkit'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { MINUTE, SECOND } from '@/lib/base/time'
import { createBuiltinStudio } from '@/test/builtin'
import { serveMcp } from '@/test/mcp'
import { createToolServer } from '@/test/mcp-tools'
import { serveProvider } from '@/test/provider'

/** Adds a provider whose model `small` costs $10 for a million tokens of input, and $20 for a million of output. */
async function createPriced(script, names: string[], settings = {}) {
  const { ai } = await serveProvider('openai-compatible', script)
  const t = await createBuiltinStudio(ai)
  const prices = { small: { input: 10, output: '20,00' } }
  const { baseUrl, apiKey } = ai
  await t.call(t.admin, 'createProvider', { name: 'Ours', kind: 'openai-compatible', baseUrl, apiKey, prices })
  for (const name of names) {
    await t.call(t.admin, 'createAgent', {
      name,
      systemPrompt: 'Count.',
      provider: 'Ours',
      model: 'small',
      ...settings,
    })
  }
  const start = async (name, taskPrompt = 'Go.', missionId = undefined) =>
    (await t.call(t.admin, 'executeAgent', { name, missionId, input: { taskPrompt } })).runId
  return { t, start }
}

test('random text on several nodes passes no limit, with a provider that counts every byte', async () => {
  const billed: { agent: string; tokens: number; cost: number }[] = []
  const agents = ['a', 'b', 'c']
  const { t, start } = await createPriced(
    ({ body }) => {
      const texts = body.messages.flatMap(({ content }) => [content].flat().map((part) => part.text ?? part))
      const [input, output] = [Buffer.byteLength(texts.join('')), body.max_tokens]
      billed.push({ agent: texts.at(-1)[0], tokens: input + output, cost: input * 10 + output * 20 })
      return { text: 'Done', usage: [input, output] }
    },
    agents,
    { maxOutputTokens: 300, limits: { maxConcurrentTasks: 20, maxActionsPerMinute: 100 } },
  )
  await t.call(t.admin, 'updateAgent', { name: 'a', limits: { maxTokensPerDay: 6000 } })
  await t.call(t.admin, 'updateWorkspace', { maxCostPerMonth: 0.25 })
  const unit = fc.constantFrom('binary', 'grapheme-ascii', 'grapheme')
  const text = unit.chain((kind) => fc.string({ unit: kind, minLength: 20, maxLength: 600, size: 'max' }))
  for (const [index, task] of fc.sample(text, { seed: 15, numRuns: 18 }).entries()) {
    const name = agents[index % agents.length]
    await start(name, `${name} ${task.replaceAll('\0', '')}`).catch((error) => expect(error.code).toMatch(/_budget$/))
    if (index % 6 === 2) t.switchNode()
  }
  await t.advanceUntil(async () => (await t.studio.db.run.count({ where: { open: true } })) === 0)

  const { items } = await t.call(t.admin, 'listRuns', {})
  expect(items.map(({ reason }) => reason)).toEqual(expect.arrayContaining([null, 'cost_budget']))
  const millionths = sum(billed.map(({ cost }) => cost))
  expect(millionths).toBeLessThanOrEqual(250_000)
  expect(sum(billed.filter(({ agent }) => agent === 'a').map(({ tokens }) => tokens))).toBeLessThanOrEqual(6000)
  const months = await t.studio.db.costMonth.findMany()
  expect(months.map(({ cost }) => cost.mul(1e6).toNumber())).toEqual([millionths, millionths])
})

test("a mission's cap warns once, and then refuses starts and skips slots as it said it would", async () => {
  const { t, start } = await createPriced([{ text: 'Done', usage: [9998, 1] }], ['a'], { maxOutputTokens: 100 })
  const { id, missionId } = await t.addSchedule({ slug: 'a' }, { input: { taskPrompt: 'Go.' } })
  await t.addSchedule({ slug: 'digest' }, { missionId, cron: '0 0 1 1 *', input: { taskPrompt: 'Go.' } })
  const yaml = `missions: [{ name: ${JSON.stringify((await t.call(t.admin, 'getMission', { id: missionId })).name)}, maxCostPerMonth: $0.50 }]\nagents: []`
  await t.studio.db.agent.updateMany({ data: { declared: false } })
  await t.call(t.admin, 'applyConfig', { yaml })
  expect(await t.call(t.admin, 'applyConfig', await t.call(t.admin, 'exportConfig', {}))).toMatchObject({ changes: [] })
  expect((await t.call(t.admin, 'listUnpricedAgents', { missionId })).items).toMatchObject([{ name: 'digest' }])

  for (let count = 0; count < 5; count++) {
    const run = await t.ended(await start('a', 'Go.', missionId))
    expect(run).toMatchObject({ state: 'succeeded', cost: 0.1, unpricedTokens: 0 })
    expect(await t.steps(run.id)).toMatchObject([{ cost: 0.1 }])
  }
  const warnings = await Promise.all([t.studio.db.alertEvent.findMany(), t.studio.db.alert.findMany()])
  expect(warnings.flat().map(({ kind }) => kind)).toEqual(['cap_forecast', 'cap_near', 'cap_spent'])
  await expect(start('a', 'Go.', missionId)).rejects.toMatchObject({ code: 'cost_budget' })
  expect((await t.call(t.admin, 'getCaps', { missionId })).blocked.start).toContain('monthly cap of $0.50')
  const at = new Date(t.clock.now().getTime() + MINUTE).toISOString()
  expect(await t.call(t.admin, 'explainSchedule', { id, at })).toMatchObject({ reason: 'cost_budget' })
  await t.advance(MINUTE + 10 * SECOND)
  await expect.poll(() => t.studio.db.run.count({ where: { state: 'skipped', reason: 'cost_budget' } })).toBe(1)
  const { items } = await t.call(t.admin, 'listAlerts', {})
  expect(items.flatMap(({ groups }) => groups.map(({ kind }) => kind)).filter((kind) => /^cap/.test(kind))).toEqual([
    'cap_spent',
  ])

  await t.call(t.admin, 'updateMission', { id: missionId, maxCostPerMonth: null })
  await t.call(t.admin, 'updateAgent', { name: 'a', maxCostPerRun: '0,001' })
  expect(await t.ended(await start('a', 'Go.', missionId))).toMatchObject({
    message: expect.stringContaining('the cap for one run has $0.001 left'),
    cost: 0,
  })
  expect(await t.call(t.admin, 'getCostEstimate', { agent: 'a' })).toMatchObject({ costPerJob: 0.1, unpricedRuns: 0 })

  // A remainder that fits no call is not offered as room.
  await t.call(t.admin, 'updateAgent', { name: 'a', maxCostPerRun: null })
  await t.call(t.admin, 'updateMission', { id: missionId, maxCostPerMonth: 0.5001 })
  expect(await t.ended(await start('a', 'Go.', missionId))).toMatchObject({ reason: 'cost_budget' })
  expect(await t.call(t.admin, 'getMonthSpending', { missionId })).toMatchObject({ cost: 0.5, cap: 0.5001, left: 0 })
  expect((await t.call(t.admin, 'getCostEstimate', { missionId })).cap).toMatchObject({ left: 0 })
  expect(await t.run()).toMatchObject({ state: 'succeeded', cost: null, unpricedTokens: 9999 })
})

test("a mission's spent cap holds an approved call until it is raised, and takes no place from other missions", async () => {
  const calls = []
  const tools = createMcpHandler(() => createToolServer((name) => calls.push(name)))
  const { url } = await serveMcp((request) => tools.fetch(request))
  const { ai } = await serveProvider('anthropic', [
    { calls: [['echo', { text: 'Hello' }]] },
    { text: 'Done' },
    { text: 'Done' },
  ])
  const t = await createBuiltinStudio(ai, { mcpServers: { tools: { url } } }, { maxConcurrentTasks: 1 })
  await t.studio.db.agent.updateMany({ data: { approvalMode: 'selective', approvalRequired: ['echo'] } })
  const { id: missionId } = await t.call(t.admin, 'createMission', { name: 'Capped' })
  const { runId: id } = await t.call(t.admin, 'executeAgent', {
    name: 'digest',
    missionId,
    input: { taskPrompt: 'Go.' },
  })
  await expect.poll(async () => (await t.read(id)).requests).toHaveLength(1)
  const [{ id: requestId }] = (await t.read(id)).requests

  await t.call(t.admin, 'updateMission', { id: missionId, maxCostPerMonth: 0 })
  await t.call(t.admin, 'answerRequest', { id, requestId, approve: true })
  await t.advance(MINUTE)
  expect(await t.read(id)).toMatchObject({ state: 'running', reason: 'resuming' })
  expect(await t.run()).toMatchObject({ state: 'succeeded' })
  expect(calls).toEqual([])

  await t.call(t.admin, 'updateMission', { id: missionId, maxCostPerMonth: 1 })
  await t.advanceUntil(async () => (await t.read(id)).state === 'succeeded')
  expect(calls).toEqual(['echo'])
})
