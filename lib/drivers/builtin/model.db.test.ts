import { describe, expect, test } from 'vitest'
import { later, SECOND } from '@/lib/base/time'
import { MAX_ANSWER_BYTES } from '@/lib/net/web'
import { createBuiltinStudio } from '@/test/builtin'
import { serveTools } from '@/test/mcp'
import { PROVIDER_KEY, serveProvider, type Turn } from '@/test/provider'
import { MAX_OUTPUT_TOKENS } from './allowance'

describe.for([
  { provider: 'openai-compatible', path: '/v1/chat/completions', auth: { authorization: `Bearer ${PROVIDER_KEY}` } },
  { provider: 'anthropic', path: '/v1/messages', auth: { 'x-api-key': PROVIDER_KEY } },
] as const)('on the $provider wire', ({ provider, path, auth }) => {
  test('a slot runs the task through its tools, and keeps each call, the answer and the tokens', async () => {
    const { url } = await serveTools()
    const { ai, requests } = await serveProvider(provider, [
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
      path,
      headers: auth,
      body: { model: 'own-model', max_tokens: MAX_OUTPUT_TOKENS },
    })
    expect(JSON.stringify(requests[1]?.body)).toMatch(
      /You write digests.*Count the tickets.*abab.*The ticket is closed/,
    )
    await expect.poll(() => t.studio.db.builtinJob.count()).toBe(0)
  })

  test('429 and 5xx are tried again, no sooner than asked, and cost nothing', async () => {
    const times: Date[] = []
    const turns: Turn[] = [{ status: 429, retryAfter: 10 }, { status: 529 }, { text: 'At last.' }]
    const { ai } = await serveProvider(provider, () => turns[times.push(t.studio.clock.now()) - 1] ?? {})
    const t = await createBuiltinStudio(ai)
    const id = await t.start()
    await t.advanceUntil(() => times.length === 3)

    expect(await t.ended(id)).toMatchObject({ state: 'succeeded', tokens: 110 })
    expect(Number(times[1])).toBeGreaterThanOrEqual(Number(later(times[0] as Date, 10 * SECOND)))
  })

  test("a refusal fails the run at once, in the provider's words and without the key", async () => {
    const { ai, requests } = await serveProvider(provider, [{ status: 401, message: `Wrong key ${PROVIDER_KEY}` }])
    const run = await (await createBuiltinStudio(ai)).run()

    expect(run).toMatchObject({ state: 'failed', reason: 'provider_error', tokens: 0 })
    expect(run.message).toContain('HTTP 401: Wrong key [redacted]')
    expect(requests).toHaveLength(1)
  })

  test('an answer without usage is still charged', async () => {
    const { ai, requests } = await serveProvider(provider, [{ text: 'word '.repeat(100), usage: null }])
    const run = await (await createBuiltinStudio(ai)).run()

    // Usage is a required part of Anthropic's format.
    expect(run.state).toBe(provider === 'anthropic' ? 'failed' : 'succeeded')
    expect(run.tokens).toBeGreaterThan(provider === 'anthropic' ? 0 : 100)
    expect(requests).toHaveLength(1)
  })
})

test('a token count that no model could reach is estimated instead', async () => {
  const { ai } = await serveProvider('openai-compatible', [{ text: 'Done', usage: [1e308, 1e308] }])
  const run = await (await createBuiltinStudio(ai)).run()
  expect(run.state).toBe('succeeded')
  expect(run.tokens).toBeLessThan(MAX_OUTPUT_TOKENS)
})

test('with no provider, a start is refused', async () => {
  const t = await createBuiltinStudio(undefined)
  await expect(t.start()).rejects.toMatchObject({ code: 'no_provider' })
  expect((await t.call(t.admin, 'getAgentForm', { name: 'digest' })).form?.fields).toMatchObject([{ id: 'taskPrompt' }])
})

test('an odd answer fails the run with its cause, and no page is quoted', async () => {
  const cases: [Turn, string][] = [
    [(response) => response.end('<html>private</html>'), 'not in the provider’s format'],
    [(response) => response.end('{"choices":[]}'), 'not in the provider’s format'],
    [(response) => response.writeHead(404).end('private'), 'HTTP 404'],
    [(response) => response.writeHead(307, { location: '/private' }).end(), 'HTTP 307'],
    [(response) => response.end(Buffer.alloc(MAX_ANSWER_BYTES + 1)), 'EXCEEDED_MAX_SIZE'],
    [{ status: 429, retryAfter: 3600 }, 'HTTP 429'],
    [{ text: ' ' }, 'empty answer'],
    [{ text: 'Half of', cut: true }, 'cut short'],
  ]
  const { ai, requests } = await serveProvider(
    'openai-compatible',
    cases.map(([turn]) => turn),
  )
  const t = await createBuiltinStudio(ai)
  for (const [, cause] of cases) {
    const run = await t.run()
    expect(run).toMatchObject({ state: 'failed', reason: 'provider_error', message: expect.stringContaining(cause) })
    expect(run.message).not.toContain('private')
  }
  expect(requests).toHaveLength(cases.length)
})
