import { expect, test } from 'vitest'
import { readAnswer } from './read-answer'

const properties = { to: { type: 'string', pattern: '@' }, copies: { type: 'integer', maximum: 3 } }
const inputSchema = { type: 'object', properties, required: ['to'], additionalProperties: false }
const call = { kind: 'tool', server: 'Mail', tool: 'send', arguments: { to: 'a@example.com' }, inputSchema }
const question = { kind: 'question', question: 'Which tone?' }
const choice = { ...question, choices: ['Warm', 'Formal'] }
const form = {
  kind: 'form',
  title: 'Review',
  form: { fields: [{ id: 'text', label: 'Text', type: 'text', required: true }] },
}

test.each([
  [call, { approve: true }, 'approved', null],
  [call, { approve: true, input: call.arguments }, 'approved', null],
  [call, { approve: true, input: { to: 'b@example.com', copies: 2 } }, 'approved', { to: 'b@example.com', copies: 2 }],
  [call, { approve: false }, 'rejected', null],
  [question, { input: ' Short. ' }, 'answered', { answer: 'Short.' }],
  [question, { approve: false }, 'rejected', null],
  [choice, { input: { answer: 'formal' } }, 'answered', { answer: 'Formal' }],
  [form, { input: { text: 'Fine' } }, 'answered', { text: 'Fine' }],
])('an answer that suits its request is read (%#)', async (request, given, state, input) => {
  expect(await readAnswer(request, given)).toEqual({ state, input })
})

test.each([
  [call, {}, 'approve'],
  [call, { input: { to: 'b@example.com' } }, 'approve'],
  [call, { approve: false, input: {} }, 'input'],
  [call, { approve: true, input: {} }, 'input.to'],
  [call, { approve: true, input: { to: 'nobody' } }, 'input.to'],
  [call, { approve: true, input: { to: 'b@example.com', copies: 4 } }, 'input.copies'],
  [call, { approve: true, input: { to: 'b@example.com', bcc: 'c@example.com' } }, 'input.bcc'],
  [{ ...call, inputSchema: { $ref: '#/nowhere' } }, { approve: true, input: {} }, 'input'],
  [question, { input: ' ' }, 'input'],
  [choice, { input: 'Rude' }, 'input'],
  [form, { approve: true }, 'input'],
  [form, { approve: false }, 'approve'],
  [form, { input: {} }, 'input.text'],
])('any other is refused at its field (%#)', async (request, given, field) => {
  await expect(readAnswer(request, given)).rejects.toMatchObject({ details: { field } })
})
