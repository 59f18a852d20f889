import { expect, test } from 'vitest'
import type { Form } from '@/lib/forms/schema'
import { carriedOver, draftOf, formFor, readInput, withEditsOnly } from './input-draft'

const form: Form = {
  fields: [
    { id: 'topic', label: 'Topic', type: 'string' },
    { id: 'format', label: 'Format', type: 'string' },
    { id: 'pages', label: 'Pages', type: 'integer', depends_on: { field: 'format', in: ['pdf'] } },
    { id: 'logo', label: 'Logo', type: 'file' },
    { id: 'people', label: 'People', type: 'list', item_fields: [{ id: 'email', label: 'Email', type: 'string' }] },
  ],
}

test('an edit keeps the stored keys that have no control', () => {
  const base = { topic: 'Sales', legacy: { depth: 2 }, logo: 'logo.png', pages: 3 }
  expect(readInput(form, { ...draftOf(base), edits: { topic: 'Costs' } })).toEqual({
    input: { ...base, topic: 'Costs' },
  })
})

test('an edit of a stored input writes no field that was left alone', () => {
  const fields = [...form.fields, { id: 'tone', label: 'Tone', type: 'string', default: 'dry' } as const]
  const stored = { topic: 'Sales', format: 'pdf', pages: 3, people: [] }
  const { input } = readInput({ fields }, { ...draftOf(stored), edits: { format: 'html' } })
  expect(input).toHaveProperty('tone')
  expect(withEditsOnly({ fields }, stored, input)).toEqual({ topic: 'Sales', format: 'html', people: [] })
})

test('another agent gets only what its form can hold', () => {
  const input = { topic: 'Sales', format: { as: 'pdf' }, logo: 'logo.png', legacy: 1 }
  expect(carriedOver(form, input)).toEqual({ topic: 'Sales' })
  expect(carriedOver(null, input)).toEqual({})
})

test('switching a field off drops its value', () => {
  const draft = { ...draftOf({ format: 'pdf', pages: 3 }), edits: { format: 'html' } }
  expect(readInput(form, draft)).toEqual({ input: { format: 'html' } })
})

test.each([{ topic: { a: 1 } }, { people: [{ email: 'a@example.com', cc: true }] }, { people: ['a@example.com'] }])(
  '%j, which the controls cannot hold, is shown as JSON and kept whole',
  (base) => {
    expect(formFor(form, draftOf(base))).toBeNull()
    expect(readInput(form, draftOf(base))).toEqual({ input: base })
  },
)

test.each([
  ['', { input: {} }],
  ['\uFEFF{"a": 1}\r\n', { input: { a: 1 } }],
  ['{a: 1}', { problem: 'notJson' }],
  ['[1]', { problem: 'notObject' }],
])('reads the JSON text %j', (json, reading) => {
  expect(readInput(null, { ...draftOf({ old: true }), json })).toEqual(expect.objectContaining(reading))
})
