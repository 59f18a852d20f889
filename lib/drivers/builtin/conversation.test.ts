import { expect, test } from 'vitest'
import { type Entry, MAX_TOOL_CALLS, nextStep, toAnswer, toMessages, toPrompt } from './conversation'
import { toReport } from './report'

const call = (toolName: string) => ({
  toolCallId: toolName,
  toolName,
  input: {},
  index: toolName === 'b' ? 1 : 0,
  history: [],
})
const prompt = toPrompt({ systemPrompt: 'System', serverInstructions: [], briefing: 'Monday', taskPrompt: 'Task' })
const says = (text: string, ...tools: string[]): Entry => ({
  kind: 'reply',
  text,
  toolCalls: tools.map(call),
  messages: [{ role: 'assistant', content: text }],
  inputTokens: 10,
})
const works = (tool: string) => toAnswer(call(tool), { text: 'Fine', failed: false })
const fails = (tool: string) => toAnswer(call(tool), { text: 'No access', failed: true })
const withheld = (instead: string) => ({ ...fails('a'), instead })
const rejectedCall = [says('', 'a'), withheld('rejected')]
const failedCall = [says('', 'a'), fails('a')]

test.each<[string, Entry[], object]>([
  ['a prompt', [], { kind: 'model' }],
  ['two calls', [says('', 'a', 'b')], { kind: 'tools' }],
  ['the first answer', [says('', 'a', 'b'), fails('a')], { kind: 'tools' }],
  ['every answer', [says('', 'a', 'b'), works('a'), works('b')], { kind: 'model' }],
  ['a marker beside a call', [says('[TASK_FAILED]', 'a')], { kind: 'tools' }],
  ['calls at the last step', [...failedCall, ...failedCall, says('', 'a')], { ending: { reason: 'step_limit' } }],
  [
    'an answer at the last step',
    [...failedCall, ...failedCall, says('[TASK_DONE]')],
    { ending: { status: 'succeeded' } },
  ],
  ['too many calls', [says('', ...Array(MAX_TOOL_CALLS + 1).fill('a'))], { ending: { reason: 'step_limit' } }],
])('the step after %s', (_, entries, step) => {
  expect(nextStep([prompt, ...entries], 3)).toMatchObject(step)
})

const unfinished = { status: 'cancelled', message: expect.stringContaining('the call to a') }
const toolError = {
  status: 'failed',
  reason: 'provider_error',
  message: expect.stringMatching(/^The tool a answered “.*No access/),
}

test.each<[string, Entry[], object]>([
  ['an answer', [says('Two')], { status: 'succeeded', result: 'Two' }],
  ['silence', [says(' ')], { status: 'failed', reason: 'provider_error', message: 'The model gave an empty answer.' }],
  ['silence after work', [says('', 'a'), works('a'), says('')], { status: 'succeeded' }],
  ['failed calls', [...failedCall, says('Sorry')], { ...toolError, result: 'Sorry' }],
  ['failed calls and no news', [...failedCall, says('[NOTHING_NEW]')], toolError],
  [
    'failed calls and a declared failure',
    [...failedCall, says('[TASK_FAILED]\nSorry')],
    { ...toolError, result: 'Sorry' },
  ],
  ['failed calls, declared done', [...failedCall, says('[TASK_DONE]\nTwo')], { status: 'succeeded', result: 'Two' }],
  ['a recovery', [...failedCall, says('', 'b'), works('b'), says('Two')], { status: 'succeeded', result: 'Two' }],
  [
    'a declared failure',
    [says('', 'a'), works('a'), says('[TASK_FAILED]\nThe list is stale.')],
    { status: 'failed', message: 'The list is stale.' },
  ],
  [
    'a rejected call',
    [...rejectedCall, says('Not sent')],
    { ...unfinished, reason: 'call_rejected', result: 'Not sent' },
  ],
  [
    'an expired call beside one that worked',
    [says('', 'a', 'a'), withheld('expired'), works('a'), says('[NOTHING_NEW]')],
    { ...unfinished, reason: 'call_expired' },
  ],
  [
    'a rejected call, declared done',
    [...rejectedCall, says('[TASK_DONE]\nTwo')],
    { status: 'succeeded', result: 'Two' },
  ],
  ['a rejected call made good', [...rejectedCall, says('', 'a'), works('a'), says('')], { status: 'succeeded' }],
  ['a declined question', [says('', 'a'), withheld('question'), says('Two')], { status: 'succeeded', result: 'Two' }],
  ['no news', [says('[NOTHING_NEW]')], { status: 'succeeded', nothingNew: true }],
  ['no news in plain words', [says('Nothing new.')], { status: 'succeeded', nothingNew: true, result: 'Nothing new.' }],
])('the outcome of %s', (_, entries, report) => {
  const step = nextStep([prompt, ...entries])
  expect(step.kind === 'end' && toReport(step.ending, 'en', (text) => text)).toEqual(report)
})

test('what changes between runs follows the stable text, and the task is a part of its own', () => {
  const parts = { systemPrompt: 'System', serverInstructions: [{ server: 'tickets', text: 'Page by 10.' }] }
  const monday = toPrompt({ ...parts, briefing: 'Monday', taskPrompt: ' Count\n' })
  expect(monday.system).toBe(toPrompt({ ...parts, briefing: 'Tuesday', taskPrompt: 'Other' }).system)
  expect(monday.system).toMatch(/^System.*\[TASK_FAILED].*tickets.*Page by 10\.$/s)
  expect(toMessages([monday, says('', 'a', 'b'), fails('b'), works('a')])).toMatchObject([
    { role: 'user', content: [{ text: 'Monday\n\n' }, { text: ' Count\n' }] },
    { role: 'assistant' },
    { role: 'tool', content: [{ output: { type: 'text' } }, { output: { type: 'error-text' } }] },
  ])
})
