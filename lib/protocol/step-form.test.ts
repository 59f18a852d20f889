import { expect, test } from 'vitest'
import { toReport } from './job-state'
import { MAX_DOCUMENT_LENGTH, readStepSurface } from './step-form'

const review = (value, fields = [{ id: 'text', type: 'text' }]) =>
  readStepSurface({
    document: {
      type: 'DocumentReview',
      document: { title: 'Post', field: 'text', value },
      fields,
      submit: { label: 'Send' },
    },
  })

test("a document's field starts as its text", () => {
  expect(review('# Hello')).toMatchObject({
    document: { title: 'Post', text: '# Hello', cut: false },
    fields: [{ id: 'text', default: '# Hello' }],
    submitLabel: 'Send',
  })
})

test('a document that was cut is not offered as the whole', () => {
  const { document, fields } = review('a'.repeat(MAX_DOCUMENT_LENGTH + 1))
  expect([document.cut, document.text.length, fields[0].default]).toEqual([true, MAX_DOCUMENT_LENGTH, undefined])
})

test('a surface that holds something else is no form', () => {
  expect(readStepSurface({ document: { type: 'UnsupportedSurface' } })).toBeNull()
})

test.each([
  [{ reason: 'human_input' }, {}, undefined],
  [{ reason: 'HUMAN_INPUT' }, { message: 'needs.review' }, undefined],
  [{ reason: 'human_input' }, { message: 'Awaiting review' }, 'Awaiting review'],
  [{ reason: 'Check the total' }, { message: 'Awaiting review' }, 'Check the total'],
])('a step that awaits with %j, beside %j, says %s', (awaiting, aside, message) => {
  const steps = [{ id: 'review', title: 'Human review', status: 'awaiting', awaiting }]
  expect(toReport({ cases: [{ id: 'case', steps }] }, aside).message).toBe(message)
})
