import fc from 'fast-check'
import { expect, test } from 'vitest'
import { MAX_OPEN_REQUESTS, MAX_REQUEST_LENGTH } from '@/lib/protocol/requests'
import { type Entry, nextStep, toAnswer, toMessages } from './conversation'
import { nextMove, type Rules } from './moves'
import { TOLD } from './told'

const tool = (name: string, annotations = {}, server = 'mail', destination = 'here') => [
  name,
  { origin: { server, tool: name }, destination, inputSchema: { type: 'object' }, annotations },
]
const RULES: Rules = {
  tools: new Map([
    tool('look', { readOnlyHint: true }),
    tool('set', { idempotentHint: true }),
    tool('write'),
    tool('send'),
  ]),
  questionTool: 'ask',
  needsApproval: ({ tool }) => tool === 'send',
  redact: (text) => text.replaceAll('hunter2', '[redacted]'),
  locale: 'en',
}

function reply(calls: [string, object][]): Entry {
  // Some providers give every call the same id.
  const toolCalls = calls.map(([toolName, input]) => ({ toolCallId: 'same', toolName, input }))
  return { kind: 'reply', text: '', toolCalls, messages: [{ role: 'assistant', content: '' }], inputTokens: 1 }
}

const plannedCall = fc.record({
  name: fc.constantFrom('look', 'set', 'write', 'send', 'ask', 'missing'),
  verdict: fc.constantFrom('approved', 'changed', 'rejected', 'expired'),
})
const plans = fc.array(fc.array(plannedCall, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 3 })

/**
 * Plays a job against a scripted model, tools and a truthful person. At each of the `crashes`, counted in moments, it
 * loses all that it has not stored. As in the journal, entries are stored at the latest when a call or a wait begins.
 */
function play(plan, crashes: number[]) {
  const planned = (id: string) => plan[id[0]][id[2]]
  const effects = []
  const verdicts = new Map()
  let stored: Entry[] = []
  let conversation: Entry[] = []
  let moments = 0
  let modelCalls = 0
  const crashed = () => {
    if (!crashes.includes(moments++)) return false
    conversation = structuredClone(stored)
    return true
  }
  const store = () => (stored = [...conversation])

  function settle({ kind, call, arguments: input, question }) {
    if (call)
      return { state: 'answered', input: { answer: effects.some(({ id }) => id === call.arguments.id) ? 'yes' : 'no' } }
    const { verdict } = planned(input?.id ?? question)
    if (verdict === 'rejected' || verdict === 'expired') return { state: verdict }
    if (kind === 'question') return { state: 'answered', input: { answer: 'Blue' } }
    return { state: 'approved', input: verdict === 'changed' ? { ...input, changed: true } : null }
  }

  for (;;) {
    if (crashed()) continue
    const step = nextStep(conversation)
    const move = step.kind === 'tools' ? nextMove(conversation, RULES) : step
    if (move.kind === 'end') return { effects, conversation, moments, modelCalls }
    if (move.kind === 'model') {
      store()
      modelCalls++
      const turn = conversation.filter(({ kind }) => kind === 'reply').length
      const calls = (plan[turn] ?? []).map(({ name }, index) => [
        name,
        { id: `${turn}.${index}`, question: `${turn}.${index}` },
      ])
      conversation.push(reply(calls))
    } else if (move.kind === 'call') {
      conversation.push(move.entry)
      store()
      if (crashed()) continue
      effects.push(move.entry.input)
      if (!crashed()) conversation.push(toAnswer(move.call, { text: 'Done', failed: false }))
    } else if (move.kind === 'wait') {
      store()
      for (const { index, request } of move.requests) {
        if (!verdicts.has(request.key)) verdicts.set(request.key, settle(request))
        conversation.push({ kind: 'verdict', index, ...verdicts.get(request.key) })
      }
    } else conversation.push(move.entry)
  }
}

function expectSound(plan, crashes: number[]) {
  const { effects, conversation, modelCalls } = play(plan, crashes)
  expect(modelCalls).toBeLessThanOrEqual(plan.length + 1 + crashes.length)
  const results = toMessages(conversation).filter(({ role }) => role === 'tool')
  expect(results.map(({ content }) => content.map(({ toolName }) => toolName))).toEqual(
    plan.map((calls) => calls.map(({ name }) => name)),
  )
  plan.forEach((calls, turn) => {
    calls.forEach(({ name, verdict }, index) => {
      const made = effects.filter(({ id }) => id === `${turn}.${index}`)
      const { type, value } = results[turn].content[index].output
      const isChanged = name === 'send' && verdict === 'changed'
      const mayRun = name === 'send' ? isChanged || verdict === 'approved' : name !== 'ask' && name !== 'missing'
      const most = name === 'look' || name === 'set' ? 1 + crashes.length : 1
      expect(made.length).toBeLessThanOrEqual(mayRun ? most : 0)
      if (mayRun) expect(made.length > 0).toBe(!value.includes(TOLD.didNotTakePlace))
      if (name !== 'ask') expect(type).toBe(made.length > 0 ? 'text' : 'error-text')
      expect(made.every(({ changed = false }) => changed === isChanged)).toBe(true)
      expect(value.includes('"changed":true')).toBe(isChanged)
    })
  })
}

test('wherever a job crashes, no call is doubled or unapproved, and the model is told what took place', () => {
  const property = fc.property(plans, fc.uniqueArray(fc.nat(40), { maxLength: 8 }), (plan, crashes) => {
    const { moments } = play(plan, [])
    for (let moment = 0; moment < moments; moment++) expectSound(plan, [moment])
    expectSound(plan, crashes)
  })
  fc.assert(property, { seed: 14, numRuns: 40 })
})

/** The conversation after its first move, and a verdict on it if one is given. */
function after(name: string, input: object, verdict?: object): Entry[] {
  const conversation = [reply([[name, input]])]
  conversation.push(nextMove(conversation, RULES).entry)
  return verdict ? [...conversation, { kind: 'verdict', index: 0, input: null, note: null, ...verdict }] : conversation
}

test('a secret is hidden from the approver, and still sent in an argument that they left alone', () => {
  const shown = { key: '[redacted]', to: 'a' }
  const conversation = after('send', { key: 'hunter2', to: 'a' }, { state: 'approved', input: { ...shown, to: 'b' } })
  expect(conversation[1].request.arguments).toEqual(shown)
  expect(nextMove(conversation, RULES).entry.input).toEqual({ key: 'hunter2', to: 'b' })
})

const cutOff = after('write', {})
const askedAbout = [...cutOff, nextMove(cutOff, RULES).entry]
const question = { kind: 'request', entry: { request: { kind: 'question', choices: ['yes', 'no'] } } }
const refusal = (text: string) => ({ kind: 'answer', entry: { failed: true, text: expect.stringContaining(text) } })

test.each<[string, Entry[], object, object]>([
  [
    'an approved tool that moved',
    after('send', {}, { state: 'approved' }),
    { tools: new Map([tool('send', {}, 'other')]) },
    refusal(TOLD.toolChanged),
  ],
  [
    'an approved tool whose server has another address',
    after('send', {}, { state: 'approved' }),
    { tools: new Map([tool('send', {}, 'mail', 'elsewhere')]) },
    refusal(TOLD.toolChanged),
  ],
  [
    'a cut-off write whose server has another address',
    after('set', {}),
    { tools: new Map([tool('set', { idempotentHint: true }, 'mail', 'elsewhere')]) },
    question,
  ],
  [
    'a call whose tool has come to need approval',
    [reply([['write', {}]])],
    { needsApproval: () => true },
    { kind: 'request' },
  ],
  ['a cut-off read that is no longer marked so', after('look', {}), { tools: new Map([tool('look')]) }, question],
  [
    'a cut-off call that is only now marked so',
    cutOff,
    { tools: new Map([tool('write', { readOnlyHint: true })]) },
    question,
  ],
  ['a cut-off read that now needs approval', after('look', {}), { needsApproval: () => true }, question],
  [
    'a cut-off call that nobody could settle',
    [...askedAbout, { kind: 'verdict', index: 0, state: 'expired' }],
    {},
    { ending: { reason: 'interrupted' } },
  ],
  ['a call too long to show', [reply([['send', { text: 'a'.repeat(MAX_REQUEST_LENGTH) }]])], {}, refusal(TOLD.tooLong)],
  ['an empty question', [reply([['ask', { question: ' ' }]])], {}, refusal('question')],
  ['a question with no choices', [reply([['ask', { question: 'Who?', choices: null }]])], {}, { kind: 'request' }],
  [
    'a question from an agent that may not ask',
    [reply([['ask', { question: 'Who?' }]])],
    { questionTool: undefined },
    refusal('no such tool'),
  ],
])('the move after %s', (_, conversation, rules, move) => {
  expect(nextMove(conversation, { ...RULES, ...rules })).toMatchObject(move)
})

test('a job waits for no more requests at once than a run may have open', () => {
  const conversation = [reply(Array(MAX_OPEN_REQUESTS + 1).fill(['send', {}]))]
  for (let count = 0; count <= MAX_OPEN_REQUESTS; count++) conversation.push(nextMove(conversation, RULES).entry)
  expect(nextMove(conversation, RULES).requests).toHaveLength(MAX_OPEN_REQUESTS)
})
