import { jsonSchema, type ModelMessage } from 'ai'
import { sum } from 'es-toolkit'
import { expect, test } from 'vitest'
import { say } from '@/lib/base/phrase'
import type { ProviderKind } from '@/lib/base/provider-kinds'
import { later, MINUTE, SECOND } from '@/lib/base/time'
import { measureInput } from '@/lib/drivers/models/input-size'
import { totalOf } from '@/lib/drivers/models/usage'
import { defaultConnection } from '@/lib/subjects/providers/connection'
import { createManualClock } from '@/test/clock'
import { freePort } from '@/test/ports'
import { type Script, serveProvider, type Turn } from '@/test/provider'
import { type JobEnded, outOfBudget } from './ending'
import { askModel, type Line, MAX_FAILED_ATTEMPTS, MAX_PAID_ATTEMPTS } from './model'

const START = new Date('2028-01-03T08:00:00Z')
const TASK: ModelMessage = { role: 'user', content: 'Count.' }
const QUESTION = {
  system: 'You count.',
  messages: [TASK],
  tools: { now: { inputSchema: jsonSchema({ type: 'object' }) } },
}
const { estimate: INPUT_TOKENS } = await measureInput(QUESTION, {})
const dropped: Turn = (response) => response.destroy()

async function serve(provider: string, kind: ProviderKind, script: Script, model = 'small') {
  const { ai, requests } = await serveProvider(kind, script)
  return { target: { ...defaultConnection(ai), provider, model }, requests }
}

/** A job on a clock where each wait passes at once. */
function createJob({ timeoutMs = 60 * MINUTE, budget = 1e6 } = {}) {
  const manual = createManualClock(START)
  const charges: number[] = []
  const allowance: Line['allowance'] = {
    async reserve({ estimate }, maxOutputTokens) {
      const room = budget - sum(charges) - estimate
      if (room <= 0) throw outOfBudget('day', { key: 'builtin.cutByBudget' })
      return { maxOutputTokens: Math.min(room, maxOutputTokens), settle: (usage) => void charges.push(totalOf(usage)) }
    },
  }
  const clock = { ...manual, sleep: async (milliseconds: number) => manual.pass(milliseconds) }
  const ask = (line: Pick<Line, 'target'> & Partial<Line>, messages = [TASK]) =>
    askModel(
      { clock, allowance, deadline: later(START, timeoutMs), signal: new AbortController().signal, ...line },
      { ...QUESTION, messages },
    )
  async function whyFailed(line: Parameters<typeof ask>[0]): Promise<string> {
    const { ending } = (await ask(line).catch((error: unknown) => error)) as JobEnded
    expect(ending).toMatchObject({ status: 'failed', reason: 'provider_error' })
    return ending.why ? say('en', ending.why.key, ending.why.values) : ''
  }
  return { ask, whyFailed, charges, clock, elapsedMs: () => clock.now().getTime() - START.getTime() }
}

test.for([429, 503])('status %i for 50 s is waited out, costs nothing and needs no fallback', async (status) => {
  const job = createJob()
  const { target } = await serve('Main', 'openai', () =>
    job.elapsedMs() < 50 * SECOND ? { status } : { text: 'Two.' },
  )
  const spare = await serve('Spare', 'anthropic', [{ text: 'Three.' }])
  expect(await job.ask({ target, fallback: spare.target })).toMatchObject({ text: 'Two.', provider: 'Main' })
  expect(sum(job.charges)).toBe(110)
})

test("a provider that stays busy is tried until just before the run's timeout, and named", async () => {
  const job = createJob({ timeoutMs: 5 * MINUTE })
  const { target } = await serve('Main', 'mistral', [{ status: 503 }])
  expect(await job.whyFailed({ target })).toBe('The provider “Main” answered HTTP 503: Try again later')
  expect(job.elapsedMs()).toBe(5 * MINUTE - 5 * SECOND)
})

test.for([
  [MINUTE, 30 * SECOND],
  [60 * MINUTE, 2 * MINUTE],
])(
  'with a timeout of %i ms the fallback is asked after %i ms, and then keeps the run',
  async ([timeoutMs, afterMs]) => {
    const job = createJob({ timeoutMs })
    const main = await serve('Main', 'anthropic', [{ status: 529 }])
    const spare = await serve('Spare', 'google', [{ text: 'Two.' }], 'large')
    const line = { target: main.target, fallback: spare.target }
    const reply = await job.ask(line)
    expect([reply.provider, reply.model, job.elapsedMs()]).toEqual(['Spare', 'large', afterMs])

    const askedSoFar = main.requests.length
    await job.ask(line, [TASK, ...reply.messages, TASK])
    expect(main.requests).toHaveLength(askedSoFar)
  },
)

test('a model that stays silent leaves the fallback half of the time', async () => {
  const job = createJob({ timeoutMs: MINUTE })
  const { target } = await serve('Main', 'openai', [() => job.clock.pass(30 * SECOND)])
  const spare = await serve('Spare', 'mistral', [{ text: 'Two.' }])
  expect((await job.ask({ target, fallback: spare.target })).provider).toBe('Spare')
  expect(job.charges).toEqual([INPUT_TOKENS, 110])
})

test('Retry-After is read as seconds or as a date, and one past the timeout is not waited for', async () => {
  const job = createJob()
  const { target } = await serve('Main', 'azure', [
    { status: 429, retryAfter: 45 },
    { status: 503, retryAfter: later(START, 10 * MINUTE).toUTCString() },
    { status: 429, retryAfter: 3600 },
  ])
  expect(await job.whyFailed({ target })).toContain('HTTP 429')
  expect([job.elapsedMs(), job.charges]).toEqual([10 * MINUTE, [0, 0, 0]])
})

test('a dropped connection costs the input, and a budget that it uses up is not blamed', async () => {
  const { target } = await serve('Main', 'openai-compatible', [dropped])
  const spare = await serve('Spare', 'openai', [{ text: 'Two.' }])
  const cases = [
    [1e6, null, MAX_PAID_ATTEMPTS],
    [2 * INPUT_TOKENS + 10, null, 2],
    [MAX_PAID_ATTEMPTS * INPUT_TOKENS + 10, spare.target, MAX_PAID_ATTEMPTS],
  ] as const
  for (const [budget, fallback, attempts] of cases) {
    const job = createJob({ budget })
    expect(await job.whyFailed({ target, fallback })).toContain('The provider “Main” gave no whole answer')
    expect(job.charges).toEqual(Array(attempts).fill(INPUT_TOKENS))
  }
})

test('a provider that is not there is tried a few times for nothing, and a refusal only once', async () => {
  const { target, requests } = await serve('Main', 'openai', [{ status: 403 }])
  const job = createJob()
  const absent = { ...target, provider: null, baseUrl: `http://127.0.0.1:${await freePort()}/v1` }
  expect(await job.whyFailed({ target, fallback: absent })).toBe(
    'The default provider could not be reached (ECONNREFUSED).',
  )
  expect([requests.length, job.charges]).toEqual([1, Array(1 + MAX_FAILED_ATTEMPTS).fill(0)])
})

test('GPT-5.6 behind a gateway gets what it asks for, with no wait, and is refused only at the first step', async () => {
  const job = createJob()
  const { target, requests } = await serve('Gateway', 'openai-compatible', [{ text: 'Two.' }], 'team/gpt-5.6')
  const line = { target, reasoningEffort: 'low', maxOutputTokens: 500 } as const
  const reply = await job.ask(line)
  await job.ask(line, [TASK, ...reply.messages, TASK])
  expect(requests[0]?.body).toMatchObject({ max_completion_tokens: 500, reasoning_effort: 'none' })
  expect([job.elapsedMs(), job.charges, reply.rationedBy]).toEqual([0, [0, 0, 110, 110], undefined])
})

test.for<[string, Turn]>([
  ['refuses to stream', { status: 400, message: 'Streaming is not supported' }],
  ['never ends its streams properly', (response) => response.end('data: {"choices":[{"delta":{"content":"T"}}]}\n\n')],
])('a server that %s is asked for a whole answer', async ([, turn]) => {
  const { target } = await serve('Old', 'openai-compatible', ({ body }) => ('stream' in body ? turn : { text: 'Two.' }))
  expect((await createJob().ask({ target })).text).toBe('Two.')
})
