import fc from 'fast-check'
import { expect, test } from 'vitest'
import { checkInput } from './check'
import { FIELD_TYPES, formSchema, MAX_FORM_FIELDS, readForm } from './schema'
import { defaultValues, toInput } from './values'

test('a form keeps what makes sense and drops the rest', () => {
  const fields = [
    { id: 'topic', label: null, type: 'colour', default: null, validation: { max_length: 80, min: null } },
    { id: 'topic', label: 'Twice' },
    { label: 'No id' },
    { id: 'size', label: 'Size', type: 'select', options: [{ value: 1, label: 'One' }, 'two', null] },
    { id: 'team', label: 'Team', options_source: { type: 'resource', resource: 'teams', label_field: null } },
    { id: 'rows', label: 'Rows', type: 'list', item_fields: [{ id: 'a' }], depends_on: { field: 'x', in: [true] } },
  ]
  expect(readForm({ type: 'Form', title: null, fields })).toStrictEqual({
    fields: [
      { id: 'topic', label: 'topic', type: 'string', validation: { max_length: 80 } },
      {
        id: 'size',
        label: 'Size',
        type: 'select',
        options: [
          { value: 1, label: 'One' },
          { value: 'two', label: 'two' },
        ],
      },
      {
        id: 'team',
        label: 'Team',
        type: 'string',
        options_source: { type: 'resource', resource: 'teams', value_field: 'id' },
      },
      {
        id: 'rows',
        label: 'Rows',
        type: 'list',
        item_fields: [{ id: 'a', label: 'a', type: 'string' }],
        depends_on: { field: 'x', in: ['true'] },
      },
    ],
  })
})

test('a document that is no form, or too large a one, gives none', () => {
  const fields = Array.from({ length: MAX_FORM_FIELDS + 1 }, (_, index) => ({ id: `f${index}` }))
  const heavy = { fields: [{ id: 'a', default: 'x'.repeat(2_000_000) }] }
  const documents = [undefined, null, 'text', [], { type: 'Card' }, { fields: {} }, { fields }, heavy]
  expect(documents.map(readForm)).toEqual(documents.map(() => null))
})

test('whatever an agent sends can be stored, shown, submitted and checked', () => {
  const junk = fc.jsonValue({ maxDepth: 2 })
  const id = fc.constantFrom('a', 'b', 'constructor', '__proto__')
  const details = {
    id,
    type: fc.oneof(fc.constantFrom(...FIELD_TYPES), junk),
    label: junk,
    required: fc.boolean(),
    default: junk,
    options: fc.array(junk),
    depends_on: fc.record({ field: id, in: fc.array(junk) }),
    validation: fc.record({ pattern: fc.string(), min: junk, max_length: junk }),
  }
  const optional = { requiredKeys: ['id'] }
  const field = fc.record({ ...details, item_fields: fc.array(fc.record(details, optional)) }, optional)
  const property = fc.property(fc.array(field), fc.dictionary(id, junk), (fields, input) => {
    const form = readForm({ fields })
    expect(formSchema.parse(form)).toEqual(form)
    const before = JSON.stringify(input)
    checkInput(form, toInput(form, defaultValues(form)))
    checkInput(form, input)
    expect(JSON.stringify(input)).toBe(before)
  })
  fc.assert(property, { seed: 6, numRuns: 100 })
})
