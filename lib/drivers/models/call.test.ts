import { jsonSchema, type ModelMessage } from 'ai'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { SIGNATURE } from '@/examples/stand-in-provider/api'
import { say } from '@/lib/base/phrase'
import { PROVIDER_KINDS, type ProviderKind } from '@/lib/base/provider-kinds'
import { MAX_ANSWER_BYTES } from '@/lib/net/web'
import { defaultConnection, type ModelTarget } from '@/lib/subjects/providers/connection'
import { held, PROVIDER_KEY, type Script, serveProvider, type Turn } from '@/test/provider'
import { callModel, type ModelReply, type ModelRequest } from './call'
import { fetchModels, tryModel } from './probe'
import { apiRoot } from './provider'
import { NO_USAGE } from './usage'

const MODELS: Record<ProviderKind, string> = {
  openai: 'gpt-5.6',
  anthropic: 'claude-opus-4-7',
  google: 'gemini-3-pro',
  azure: 'our-deployment',
  mistral: 'mistral-medium-latest',
  'openai-compatible': 'gemini-3-flash',
}

const text = { type: 'string' } as const
const TOOLS = {
  find: {
    inputSchema: jsonSchema({
      $schema: 'http://json-schema.org/draft-07/schema#',
      anyOf: [
        { type: 'object', properties: { ticketId: text }, required: ['ticketId'], additionalProperties: false },
        { type: 'object', properties: { searchWords: text }, required: ['searchWords'] },
      ],
    }),
  },
  now: { inputSchema: jsonSchema({ type: 'object' }) },
}
const TASK: ModelMessage = { role: 'user', content: 'Count the tickets.' }
const USES_TOOLS: Turn = {
  thinking: 'Hm.',
  text: '\n\n',
  calls: [
    ['find', { ticketId: 'T-1' }],
    ['now', {}],
  ],
}

async function serve(kind: ProviderKind, script: Script, changes: Partial<ModelTarget> = {}) {
  const { ai, requests } = await serveProvider(kind, script)
  const target = { ...defaultConnection(ai), provider: 'Ours', model: MODELS[kind], ...changes }
  const call = (request: Partial<ModelRequest> = {}) =>
    callModel(target, {
      ...{ system: 'You count.', messages: [TASK], tools: TOOLS, inputTokens: 40, maxOutputTokens: 8192 },
      ...{ workarounds: [], signal: new AbortController().signal, ...request },
    })
  async function reply(request?: Partial<ModelRequest>): Promise<ModelReply> {
    const outcome = await call(request)
    if ('fault' in outcome) throw new Error(JSON.stringify(outcome.fault))
    return outcome
  }
  async function fault(request?: Partial<ModelRequest>) {
    const outcome = await call(request)
    if (!('fault' in outcome)) throw new Error(`It answered: ${outcome.text}`)
    const { key, values } = outcome.fault.toPhrase(target)
    return { said: say('en', key, values), outlook: outcome.fault.outlook, usage: outcome.usage }
  }
  return { target, requests, reply, fault }
}

/** The conversation after the reply's tools have answered, as it would come back from the database. */
function continued({ messages, toolCalls }: ModelReply): ModelMessage[] {
  const output = { type: 'text', value: 'Two.' }
  const content = toolCalls.map(({ toolCallId, toolName }) => ({ type: 'tool-result', toolCallId, toolName, output }))
  const stored = JSON.parse(JSON.stringify(messages))
  expect(stored).toStrictEqual(messages)
  return [TASK, ...stored, { role: 'tool', content }]
}

const body =
  (content: unknown, status = 200): Turn =>
  (response) =>
    response.writeHead(status).end(typeof content === 'string' ? content : JSON.stringify(content))

describe.for(PROVIDER_KINDS)('%s', (kind) => {
  test.for([false, true])('calls tools and then answers, with one whole body: %s', async (whole) => {
    const { reply, requests } = await serve(kind, [
      { ...USES_TOOLS, whole },
      { thinking: 'So.', text: 'Two tickets, café.', usage: [200, 30, 150], whole },
    ])
    const first = await reply({ reasoningEffort: 'high' })
    expect(first).toMatchObject({
      finishReason: 'tool-calls',
      toolCalls: [
        { toolName: 'find', input: { ticketId: 'T-1' } },
        { toolName: 'now', input: {} },
      ],
    })
    expect(await reply({ messages: continued(first), reasoningEffort: 'high' })).toMatchObject({
      text: 'Two tickets, café.',
      finishReason: 'stop',
      usage: { input: 50, cachedInput: 150, cacheWrite: 0, output: 30 },
    })
    expect(requests).toHaveLength(2)
    const sent = JSON.stringify(requests[1]?.body)
    for (const part of [
      'You count.',
      'searchWords',
      'Two.',
      '8192',
      '"high"',
      kind === 'mistral' ? 'Hm.' : SIGNATURE,
    ]) {
      expect(sent).toContain(part)
    }
  })

  test('goes on with a conversation that any other model began', async () => {
    const { reply, requests } = await serve(kind, [{ text: 'Two.' }], { provider: 'Fallback' })
    for (const other of PROVIDER_KINDS) {
      const messages = continued(await (await serve(other, [USES_TOOLS])).reply({ reasoningEffort: 'low' }))
      expect((await reply({ messages })).text).toBe('Two.')
    }
    expect(JSON.stringify(requests)).not.toMatch(new RegExp(`${SIGNATURE}|Hm\\.`))
  })

  test('shows the answer while it is written, and charges what came before the connection dropped', async () => {
    const pause = held<string>()
    const { fault } = await serve(kind, [
      { text: '<think>Let me see.</think>Half of the answer', pause: pause.promise },
    ])
    const shown: string[] = []
    const failing = fault({ onText: (soFar) => shown.push(soFar) })
    await expect.poll(() => shown.at(-1)).toBe('Half of the answer')
    pause.resolve('drop')

    const { said, outlook, usage } = await failing
    expect(shown.join()).not.toMatch(/<|see/)
    expect([said, outlook]).toEqual([expect.stringContaining('The provider “Ours” gave no whole answer'), 'passing'])
    expect(usage).toEqual({ ...NO_USAGE, input: 40, output: expect.toSatisfy((tokens) => tokens > 5 && tokens < 40) })
  })

  test('tells a cut or broken reply from a finished one', async () => {
    const odd = await serve(kind, [
      { text: 'Half', cut: true },
      { text: 'Half', finish: 'error' },
      { text: 'Half', finish: 'abort' },
    ])
    for (const reason of ['length', 'error', 'error']) expect((await odd.reply()).finishReason).toBe(reason)

    const event = 'data: {"type":"error","error":{"code":503,"type":"overloaded_error","message":"Overloaded"}}\n\n'
    const { fault } = await serve(kind, [body(': still here\n\n'), body(event)])
    expect((await fault()).said).toContain('broke off its answer')
    expect(await fault()).toEqual({ said: expect.stringContaining('Overloaded'), outlook: 'busy', usage: NO_USAGE })
  })

  test("lists its models, keeps its base URL's query, and never reads the SDK's own variables", async () => {
    const { target, reply, requests } = await serve(kind, [{ text: 'OK' }])
    target.baseUrl += '/?tenant=a%26b'
    await reply()
    expect(new URL(requests[0]?.path ?? '', target.baseUrl).searchParams.get('tenant')).toBe('a&b')
    expect(await fetchModels(target)).toEqual(['default-model', 'own-model'])

    for (const name of ['OPENAI', 'ANTHROPIC', 'GOOGLE_GENERATIVE_AI', 'AZURE', 'MISTRAL'])
      vi.stubEnv(`${name}_API_KEY`, PROVIDER_KEY)
    onTestFinished(() => void vi.unstubAllEnvs())
    expect(await tryModel({ ...target, apiKey: undefined })).toMatchObject({ details: { status: 401 } })
    expect(await tryModel(target)).toBeUndefined()
  })
})

test.for<[string, Turn, string, string]>([
  ['a list', body([{ error: { code: 400, message: 'Bad tool' } }], 400), 'HTTP 400: Bad tool', 'lasting'],
  ['a bare message', body({ message: 'Slow down' }, 429), 'HTTP 429: Slow down', 'busy'],
  ['an error as text', body({ error: 'No such model' }, 404), 'HTTP 404: No such model', 'lasting'],
  ['a detail', body({ detail: [{ msg: 'Extra' }] }, 422), 'Extra', 'lasting'],
  ['status 200', body({ error: { code: 429, message: 'Later' } }), 'reported an error: Later', 'busy'],
  ['a list with status 200', body([{ error: { message: 'No credit' } }]), 'reported an error: No credit', 'lasting'],
  ['a message with status 200', body({ message: 'Internal error' }), 'an error: Internal error', 'passing'],
  ['no quota', body({ error: { type: 'insufficient_quota', message: 'Pay' } }, 429), 'HTTP 429: Pay', 'lasting'],
  ['an echoed key', { status: 401, message: `Wrong key ${PROVIDER_KEY}` }, 'Wrong key [redacted]', 'lasting'],
  ['a page', body('<html>private</html>'), 'not in the provider’s format', 'lasting'],
  ['an error page', body('private', 502), 'HTTP 502.', 'busy'],
  ['no choice', body({ choices: [] }), 'not in the provider’s format', 'lasting'],
  ['a redirect', (response) => response.writeHead(307, { location: '/private' }).end(), 'HTTP 307', 'lasting'],
  ['too much', body('x'.repeat(MAX_ANSWER_BYTES + 1)), 'EXCEEDED_MAX_SIZE', 'lasting'],
])('reads %s', async ([, turn, words, outlook]) => {
  const fault = await (await serve('openai-compatible', [turn])).fault()
  expect(fault).toMatchObject({ said: expect.stringContaining(words), outlook })
  expect(fault.said).not.toContain('private')
})

test('takes model_length for a cut, and keeps arguments that are no JSON out of the conversation', async () => {
  const { reply } = await serve('openai-compatible', [
    { text: 'Half', finish: 'model_length' },
    { calls: [['find', '{"a']] },
  ])
  expect((await reply()).finishReason).toBe('length')
  expect(await reply()).toMatchObject({
    toolCalls: [{ input: '{"a', invalid: true }],
    messages: [
      { content: [{ type: 'tool-call', input: expect.toSatisfy((input) => JSON.stringify(input) === '{}') }] },
    ],
  })
})

test.for<Turn>([{ usage: null }, { usage: [0, 0] }, { usage: [1e308, 1e308] }])(
  'estimates the usage for %j',
  async (turn) => {
    const { reply } = await serve('openai-compatible', [{ text: 'word '.repeat(100), ...turn }])
    expect((await reply()).usage).toEqual({ ...NO_USAGE, input: 40, output: 102 })
  },
)

test.for<[ProviderKind, string, number, object]>([
  [
    'anthropic',
    'claude-sonnet-4-5-20250929',
    8192,
    { max_tokens: 8192, thinking: { type: 'enabled', budget_tokens: 4096 } },
  ],
  ['anthropic', 'claude-sonnet-4-20250514', 20_000, { max_tokens: 20_000, thinking: { budget_tokens: 8192 } }],
  ['anthropic', 'claude-haiku-4-5', 1000, { max_tokens: 1000, thinking: { type: 'disabled' } }],
  ['anthropic', 'claude-sonnet-4-6', 500, { thinking: { type: 'adaptive' }, output_config: { effort: 'medium' } }],
  [
    'google',
    'gemini-2.5-pro',
    8192,
    { generationConfig: { maxOutputTokens: 8192, thinkingConfig: { thinkingBudget: 4096 } } },
  ],
  ['azure', 'our-deployment', 500, { max_output_tokens: 500, store: false, reasoning: { effort: 'medium' } }],
])('%s gives %s its effort within a limit of %i', async ([kind, model, maxOutputTokens, sent]) => {
  const { reply, requests } = await serve(kind, [{ text: 'OK' }], { model })
  await reply({ maxOutputTokens, reasoningEffort: 'medium' })
  expect(requests[0]?.body).toMatchObject(sent)
})

test("merges a provider's options into the request", async () => {
  const options = { generationConfig: { temperature: 0.2 }, systemInstruction: null }
  const { reply, requests } = await serve('google', [{ text: 'OK' }], { options })
  await reply()
  expect(requests[0]?.body).toMatchObject({ generationConfig: { temperature: 0.2, maxOutputTokens: 8192 } })
  expect(requests[0]?.body).not.toHaveProperty('systemInstruction')
})

test("takes any of the addresses that Azure's portal shows", async () => {
  const { target, reply } = await serve('azure', [{ text: 'OK' }])
  for (const path of ['/', '/openai', '/openai/v1/', '/openai/deployments/ours?api-version=2025-01-01-preview']) {
    expect(apiRoot({ ...target, baseUrl: `https://ours.openai.azure.com${path}` })).toBe(
      'https://ours.openai.azure.com/openai/v1',
    )
  }
  target.baseUrl = `${new URL(target.baseUrl).origin}?api-version=2025-01-01-preview`
  expect((await reply()).text).toBe('OK')
})

test.each([
  ['with tools', {}, TOOLS, 3],
  ['without tools', {}, {}, 0],
  ['when an option takes their place', { cache_control: null }, TOOLS, 0],
])('Anthropic gets its cache markers %s', async (_, options, tools, count) => {
  const { reply, requests } = await serve('anthropic', [{ text: 'Two.' }], { options })
  await reply({ tools, messages: [TASK, { role: 'assistant', content: 'One.' }, TASK] })
  expect(JSON.stringify(requests[0]?.body).split('"cache_control"')).toHaveLength(count + 1)
})
