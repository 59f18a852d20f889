import { expect, test } from 'vitest'
import { MAX_METADATA_BYTES, MAX_OUTPUTS_PER_STEP, readCases } from './cases'

const read = (sent) => readCases([{ id: 'case', ...sent }]).cases[0]

test.each([
  ['too long', { text: 'a'.repeat(MAX_METADATA_BYTES) }],
  ['too deep', JSON.parse(`${'{"a":'.repeat(40)}1${'}'.repeat(40)}`)],
])('metadata that is %s is dropped, and the case says so', (_, metadata) => {
  expect(read({ metadata })).toEqual({ id: 'case', metadataDropped: true })
})

test("a step's references are kept whole, as far as they are sound and not too many", () => {
  const sound = Array.from({ length: MAX_OUTPUTS_PER_STEP }, (_, index) => ({ id: `${index}`, bucket: 'reports' }))
  const { steps } = read({ steps: [{ id: 'write', cost: 'free', outputs: [null, ...sound] }] })
  expect(steps).toEqual([{ id: 'write', outputs: sound.slice(0, -1) }])
})
