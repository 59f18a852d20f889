import { sum } from 'es-toolkit'
import { expect, test } from 'vitest'
import { MINUTE, SECOND } from '@/lib/base/time'
import { createBuiltinStudio } from '@/test/builtin'
import { serveTools } from '@/test/mcp'
import { held, serveProvider } from '@/test/provider'
import { MAX_OUTPUT_TOKENS } from './allowance'

test('concurrent runs on several nodes stay within the budget, though each writes all that it may', async () => {
  const billed: number[] = []
  const everyRunBegun = held()
  const { ai } = await serveProvider('openai-compatible', async ({ body }) => {
    billed.push(20 + body.max_tokens)
    await everyRunBegun.promise
    return { text: 'Long', usage: [20, body.max_tokens], cut: body.max_tokens < MAX_OUTPUT_TOKENS }
  })
  const t = await createBuiltinStudio(ai, {}, { maxTokensPerDay: 20_000 })
  for (let begun = 1; begun <= 5; begun++) {
    await t.start()
    await expect.poll(() => t.studio.db.builtinJob.count({ where: { holder: { not: null } } })).toBe(begun)
    t.switchNode()
  }
  await expect.poll(() => billed).toHaveLength(2)
  everyRunBegun.resolve()
  await t.advanceUntil(async () => (await t.studio.db.run.count({ where: { open: true } })) === 0)

  const { items } = await t.call(t.admin, 'listRuns', {})
  expect(items.map(({ state, reason }) => `${state} ${reason}`).toSorted()).toEqual([
    ...Array(3).fill('cancelled token_budget'),
    ...Array(2).fill('succeeded null'),
  ])
  expect(sum(billed)).toBeLessThanOrEqual(20_000)
  expect(await t.tokensToday()).toBe(sum(billed))
})

test('a run that waits for a reservation gets what the other gives back', async () => {
  const first = held()
  const { ai, requests } = await serveProvider('anthropic', () => first.promise.then(() => ({ text: 'Short' })))
  const t = await createBuiltinStudio(ai, {}, { maxTokensPerDay: 1000 })
  const ids = [await t.start(), await t.start()]
  await expect.poll(() => requests).toHaveLength(1)
  await t.advance(3 * SECOND)
  expect(requests).toHaveLength(1)
  first.resolve()
  await t.advanceUntil(() => requests.length === 2)

  for (const id of ids) expect((await t.ended(id)).state).toBe('succeeded')
  expect(requests[1]?.body.max_tokens).toBe((requests[0]?.body.max_tokens ?? 0) - 110)
})

test('a schedule too large for the budget raises one alert, and a small remainder counts as spent until it is raised', async () => {
  const { ai, requests } = await serveProvider('openai-compatible', [{ text: 'Done', usage: [30, 960] }])
  const t = await createBuiltinStudio(ai, {}, { maxTokensPerDay: 1000 })
  const { id } = await t.addSchedule({ slug: 'digest' }, { input: { taskPrompt: 'word '.repeat(2000) } })
  const where = { state: 'cancelled', reason: 'token_budget' } as const
  for (let slots = 1; slots <= 3; slots++) {
    await t.advance(MINUTE)
    await expect.poll(() => t.studio.db.run.count({ where })).toBe(slots)
  }
  await t.advance(10 * SECOND)
  expect((await t.call(t.admin, 'listAlerts', {})).items).toMatchObject([
    { groups: [{ kind: 'run_unfinished', count: 1, items: [{ name: 'Digest' }] }] },
  ])
  expect(await t.studio.db.alertEntry.count()).toBe(1)
  await t.call(t.admin, 'deleteSchedule', { id })

  expect((await t.run()).state).toBe('succeeded')
  expect((await t.run()).message).toContain('has 10 left')

  await expect(t.start()).rejects.toMatchObject({ code: 'token_budget' })
  expect(requests).toHaveLength(1)
  expect(await t.tokensToday()).toBe(990)
  const shown = async () => [
    (await t.call(t.admin, 'getAgent', { name: 'digest' })).usage,
    ...(await t.call(t.admin, 'getOverview', {})).tokensToday.agents,
  ]
  expect(await shown()).toMatchObject([{ spent: true }, { spent: true, used: 990 }])
  const { needs } = await t.call(t.admin, 'getOverview', {})
  expect(needs.find(({ kind }) => kind === 'budget')?.items[0]?.message).toContain('1,000 tokens is spent')

  await t.call(t.admin, 'updateAgent', { name: 'digest', limits: { maxTokensPerDay: 5000 } })
  expect(await shown()).toMatchObject([{ spent: false }, { spent: false, near: false }])
  expect((await t.run()).state).toBe('succeeded')
})

test('no tool is called once a provider has passed the budget', async () => {
  const { url, calls } = await serveTools()
  const { ai } = await serveProvider('openai-compatible', [{ calls: [['echo', {}]], usage: [9000, 10] }])
  const t = await createBuiltinStudio(ai, { mcpServers: { tools: { url } } }, { maxTokensPerDay: 5000 })
  expect(await t.run()).toMatchObject({ state: 'cancelled', reason: 'token_budget', tokens: 9010 })
  expect(calls).toEqual([])
})

test('a tool loop is slowed to the action rate, and ended by maxSteps', async () => {
  const { url, calls } = await serveTools()
  const { ai, requests } = await serveProvider('anthropic', [{ calls: [['echo', {}]] }])
  const t = await createBuiltinStudio(ai, { maxSteps: 6, mcpServers: { tools: { url } } }, { maxActionsPerMinute: 3 })
  const id = await t.start()

  // The start was the minute's first action.
  await expect.poll(() => requests).toHaveLength(3)
  await t.advance(MINUTE - 1)
  expect(calls).toHaveLength(2)
  await t.advance(1)

  expect(await t.ended(id)).toMatchObject({ state: 'failed', reason: 'step_limit', tokens: 660 })
  expect(calls).toHaveLength(5)
})
