import fc from 'fast-check'
import { expect, test } from 'vitest'
import { checkInput } from './check'
import { CUT_MARK, fitResult } from './fit-result'
import { fillInput, fillText, findUnknownPlaceholder, placeholderValuesOf } from './placeholders'

const NO_PAST = { lastSuccessAt: null, scheduleCreatedAt: null, previousResult: null }
const valuesAt = (at, timezone, past = {}) =>
  placeholderValuesOf({ ...NO_PAST, at: new Date(at), now: new Date('2027-12-25T00:00Z'), timezone, ...past })

test.each([
  ['2027-03-01T00:30Z', 'America/New_York', '2027-02-28', '2027-02-27'],
  ['2027-12-31T12:00Z', 'Pacific/Auckland', '2028-01-01', '2027-12-31'],
  // These two follow a day of 23 hours, and end a day of 25.
  ['2027-03-28T22:30Z', 'Europe/Paris', '2027-03-29', '2027-03-28'],
  ['2027-10-31T22:30Z', 'Europe/Paris', '2027-10-31', '2027-10-30'],
])('the slot %s in %s is on %s', (at, timezone, date, yesterday) => {
  expect(valuesAt(at, timezone)).toMatchObject({ date, yesterday, now: '2027-12-25T00:00:00.000Z' })
})

test('since is the last success, or else the creation of the schedule, or else a day ago', () => {
  const [lastSuccessAt, scheduleCreatedAt] = [new Date('2027-02-20'), new Date('2027-01-10')]
  const since = (past) => valuesAt('2027-03-01T08:00Z', 'UTC', past).since
  expect(since({ lastSuccessAt, scheduleCreatedAt })).toBe('2027-02-20T00:00:00.000Z')
  expect(since({ scheduleCreatedAt })).toBe('2027-01-10T00:00:00.000Z')
  expect(since({})).toBe('2027-02-28T08:00:00.000Z')
})

test.each([
  ['{{studio.date}} {{ studio.date }} {{\tstudio.date\n}}', 'D D D'],
  ['{"day":{{studio.date}}} {{{studio.date}}}', '{"day":D} {D}'],
  ['{{date}} {studio.date} {{my.studio.date}} {{studio.date} {{}}', null],
  ['{{studio.nope}} {{studio.constructor}}', null],
])('%j is filled in as %j', (text, filled) => {
  expect(fillText(text, { date: 'D' })).toBe(filled ?? text)
})

test('only texts are filled in, and keys keep their names and order', () => {
  const input = { z: [1, null, { '{{studio.date}}': '{{studio.date}}' }], a: true }
  expect(JSON.stringify(fillInput(input, { date: 'D' }))).toBe('{"z":[1,null,{"{{studio.date}}":"D"}],"a":true}')
})

const results = fc.string({ unit: fc.constantFrom('{{studio.date}}', '{{', '}}', '$&', '"', '\n', '😀', 'é', 'a') })

test('a value is put in whole, and never scanned', () => {
  const isPutInWhole = (previousResult) =>
    fillText('<{{studio.previousResult}}>', { date: 'D', previousResult }) === `<${previousResult}>`
  fc.assert(fc.property(results, isPutInWhole), { seed: 1 })
})

test.each([
  ['{{studio.Date}}', 'date'],
  ['{{ studio.previous_result }}', 'previousResult'],
  ['{{studio.yesterday | upper}}', 'yesterday'],
  ['{{studio.upstream_result}}', 'upstreamResult'],
  ['{{studio.date.day}}', 'date'],
])('%s is unknown, and nearest to %s', (text, name) => {
  expect(findUnknownPlaceholder({ ok: '{{studio.now}} {{other}}', list: [text] })).toMatchObject({
    path: ['list', 0],
    values: { nearest: `{{studio.${name}}}` },
  })
})

test.each([
  [{ type: 'date' }, '{{ studio.yesterday }}', true],
  [{ type: 'date' }, '{{studio.now}}', false],
  [{ type: 'date' }, '{{studio.previousResult}}', false],
  [
    { type: 'string', validation: { pattern: '^day-\\d{4}-\\d\\d-\\d\\d$', max_length: 14 } },
    'day-{{studio.date}}',
    true,
  ],
  [{ type: 'string', validation: { pattern: '^\\d+$' } }, '{{studio.date}}', false],
  [{ type: 'integer' }, '{{studio.date}}', false],
])('whether a field %j accepts %s', (field, value, accepted) => {
  expect(checkInput({ fields: [{ id: 'a', label: 'A', ...field }] }, { a: value })).toHaveLength(accepted ? 0 : 1)
})

test('a previous result is cut only when the input would be too large, and then to a prefix that fits', () => {
  const input = { one: '{{studio.previousResult}}', two: ['{{studio.date}} {{studio.previousResult}}'] }
  const bytesWith = (previousResult) =>
    Buffer.byteLength(JSON.stringify(fillInput(input, { date: 'D', previousResult })))
  const property = fc.property(results, fc.integer({ min: bytesWith(''), max: 120 }), (result, maxBytes) => {
    const fitted = fitResult(input, { date: 'D' }, result, { form: null, maxBytes })
    expect(bytesWith(fitted)).toBeLessThanOrEqual(maxBytes)
    expect(fitted === result).toBe(bytesWith(result) <= maxBytes)
    expect(fitted.isWellFormed() && result.startsWith(fitted.replace(CUT_MARK, ''))).toBe(true)
  })
  fc.assert(property, { seed: 1 })
})

test("a previous result is cut to the length that a list's field allows", () => {
  const note = { id: 'note', label: 'Note', type: 'text', validation: { max_length: 10 } }
  const form = { fields: [{ id: 'rows', label: 'Rows', type: 'list', item_fields: [note] }] }
  const input = { rows: [{ note: '> {{studio.previousResult}}' }] }
  expect(fitResult(input, {}, '😀'.repeat(9), { form, maxBytes: 1000 })).toBe('😀'.repeat(5) + CUT_MARK)
})
