import fc from 'fast-check'
import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base'
import { expect, test } from 'vitest'
import { estimateTokens, mostTokens } from './estimate'

test('the upper bound holds for random text, as it is and normalised', () => {
  const property = fc.property(fc.string({ unit: 'binary' }), (text) => {
    expect(Math.max(countTokens(text), countTokens(text.normalize('NFKC')))).toBeLessThanOrEqual(mostTokens(text))
  })
  fc.assert(property, { seed: 15, examples: [['\ufdfa']] })
})

test('one long word with a special marker is counted, and other work goes on meanwhile', async () => {
  await estimateTokens('')
  let yielded = false
  setImmediate(() => {
    yielded = true
  })
  expect(await estimateTokens(`<|endoftext|>${'a'.repeat(100_000)}`)).toBeGreaterThan(10_000)
  expect(yielded).toBe(true)
})
