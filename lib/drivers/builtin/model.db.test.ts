import { expect, test } from 'vitest'
import { SECOND } from '@/lib/base/time'
import { createBuiltinStudio } from '@/test/builtin'
import { serveTools } from '@/test/mcp'
import { PROVIDER_KEY, serveProvider, type Turn } from '@/test/provider'
import { MAX_OUTPUT_TOKENS } from './allowance'

test('a slot runs the task through its tools, and keeps each call, the answer and the tokens', async () => {
  const { url } = await serveTools()
  const { ai, requests } = await serveProvider('anthropic', [
    {
      calls: [
        ['echo', { text: 'ab', times: 2 }],
        ['refuse', {}],
      ],
    },
    { text: 'Two tickets.', usage: [200, 5] },
  ])
  const t = await createBuiltinStudio(ai, { model: 'own-model', mcpServers: { tickets: { url } } })
  const { id: scheduleId } = await t.addSchedule({ slug: 'digest' }, { input: { taskPrompt: 'Count the tickets.' } })
  await t.advance(30 * SECOND)
  const { items } = await t.call(t.admin, 'listRuns', { scheduleId })

  expect(await t.ended(items[0]?.id ?? '')).toMatchObject({
    state: 'succeeded',
    origin: 'schedule',
    result: 'Two tickets.',
    tokens: 315,
  })
  expect(await t.steps(items[0]?.id ?? '')).toMatchObject([
    { kind: 'model', model: 'own-model', inputTokens: 100, outputTokens: 10 },
    { tool: 'echo', status: 'succeeded', arguments: '{"text":"ab","times":2}', answer: 'abab' },
    { tool: 'refuse', status: 'failed', arguments: '{}', answer: 'The ticket is closed' },
    { kind: 'model', answer: 'Two tickets.', inputTokens: 200, outputTokens: 5 },
  ])
  expect(await t.tokensToday()).toBe(315)
  expect(requests[0]).toMatchObject({
    headers: { 'x-api-key': PROVIDER_KEY },
    body: { model: 'own-model', max_tokens: MAX_OUTPUT_TOKENS },
  })
  expect(JSON.stringify(requests[1]?.body)).toMatch(/You write digests.*Count the tickets.*abab.*The ticket is closed/)
  await expect.poll(() => t.studio.db.builtinJob.count()).toBe(0)
})

test("an agent runs on its workspace's provider and falls back to another, while one without any is refused", async () => {
  const main = await serveProvider('openai', [{ status: 401, message: `Wrong key ${PROVIDER_KEY}` }])
  const spare = await serveProvider('google', [{ text: 'Two tickets.' }])
  const definition = { provider: 'Main', model: 'large', maxOutputTokens: 500, reasoningEffort: 'low' } as const
  const t = await createBuiltinStudio(undefined, { ...definition, fallback: { provider: 'Spare', model: 'small' } })
  await t.call(t.admin, 'createAgent', { name: 'plain', systemPrompt: 'You count.' })
  await expect(t.start()).rejects.toMatchObject({ code: 'no_provider' })
  expect((await t.call(t.admin, 'getAgentForm', { name: 'digest' })).form?.fields).toMatchObject([{ id: 'taskPrompt' }])

  for (const [name, { ai }] of Object.entries({ Main: main, Spare: spare })) {
    await t.call(t.admin, 'createProvider', { name, kind: ai.provider, baseUrl: ai.baseUrl, apiKey: ai.apiKey })
  }
  const run = await t.run()
  expect(run).toMatchObject({ state: 'succeeded', result: 'Two tickets.', provider: 'Spare', model: 'small' })
  expect(await t.steps(run.id)).toMatchObject([
    { status: 'failed', answer: 'The provider “Main” answered HTTP 401: Wrong key [redacted]' },
    { status: 'succeeded' },
  ])
  expect(main.requests[0]?.body).toMatchObject({ model: 'large', max_output_tokens: 500, reasoning: { effort: 'low' } })
  const plain = t.call(t.admin, 'executeAgent', { name: 'plain', input: { taskPrompt: 'Count.' } })
  await expect(plain).rejects.toMatchObject({ code: 'no_provider' })
})

test('a reply that is not a whole answer fails the run with its cause', async () => {
  const cases: [Turn, string][] = [
    [{ status: 404 }, 'The default provider answered HTTP 404'],
    [{ text: '<think>Hm.</think> ' }, 'empty answer'],
    [{ text: 'Half of', finish: 'model_length' }, 'cut short'],
    [{ text: 'Half of', finish: 'error' }, 'broke it off'],
  ]
  const { ai, requests } = await serveProvider(
    'openai-compatible',
    cases.map(([turn]) => turn),
  )
  const t = await createBuiltinStudio(ai)
  for (const [, cause] of cases) {
    const message = expect.stringContaining(cause)
    expect(await t.run()).toMatchObject({ state: 'failed', reason: 'provider_error', message })
  }
  expect(requests).toHaveLength(cases.length)
})
