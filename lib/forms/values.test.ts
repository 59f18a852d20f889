import { expect, test } from 'vitest'
import { readForm } from './schema'
import { defaultValues, findFixedDates, isActive, toInput, toValues } from './values'

const form = readForm({
  fields: [
    { id: 'topic', required: true },
    { id: 'notes', type: 'text' },
    { id: 'ratio', type: 'number', default: 2 },
    { id: 'share', type: 'boolean' },
    { id: 'teams', type: 'multi_select', options: [7, 'x'], depends_on: { field: 'share', in: ['true'] } },
    { id: 'rows', type: 'list', item_fields: [{ id: 'count', type: 'integer' }, { id: 'note' }] },
  ],
})

test('an untouched form holds its defaults', () => {
  expect(defaultValues(form)).toEqual({ topic: '', notes: '', ratio: '2', share: false, teams: [], rows: [] })
})

test('inactive and empty optional fields are left out, and text goes as typed', () => {
  const values = { ...defaultValues(form), topic: ' Sales ', notes: ' ', teams: ['7'] }
  expect(toInput(form, values)).toEqual({ topic: ' Sales ', ratio: 2, share: false })
})

test('an input survives being opened in the form and saved again', () => {
  const input = { topic: 'Sales', ratio: 0, share: true, teams: [7, 'x'], rows: [{ count: 3 }, { note: 'n' }] }
  expect(toInput(form, toValues(form, input))).toEqual(input)
})

test.each([
  [' 1.5 ', 1.5],
  ['1,5', 1.5],
  ['1,500', '1,500'],
  ['0x10', '0x10'],
  ['1e999', '1e999'],
])('the typed number %j is submitted as %j', (ratio, submitted) => {
  expect(toInput(form, { ratio }).ratio).toBe(submitted)
})

test('fields that depend on each other in a circle are inactive', () => {
  const { fields } = readForm({
    fields: [
      { id: 'a', depends_on: { field: 'b', in: ['x'] } },
      { id: 'b', depends_on: { field: 'a', in: ['x'] } },
    ],
  })
  expect(isActive(fields[0], fields, { a: 'x', b: 'x' })).toBe(false)
})

test('fixed dates are found at any depth, also inside a sentence', () => {
  const input = {
    from: '2027-01-04T09:00Z',
    rows: [{ note: 'Sales since 04/01/2027' }],
    version: '1.2.3',
    id: '2027-99-01',
  }
  expect(findFixedDates(input)).toEqual(['from', 'rows.0.note'])
})
