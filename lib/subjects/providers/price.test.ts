import { expect, test } from 'vitest'
import { findPrice, ratesFor } from './price'

const priceOf = (kind, model, more = {}) =>
  findPrice({ kind, model, baseUrl: 'http://127.0.0.1:1/v1', options: {}, prices: {}, ...more }, new Date('2027-01-04'))

test('a listed model has four rates, which rise together for a long input', async () => {
  const price = await priceOf('anthropic', 'claude-sonnet-4-5')
  expect(ratesFor(price, 200_000)).toMatchObject({ input: 3, cachedInput: 0.3, cacheWrite: 3.75, output: 15 })
  expect(ratesFor(price, 200_001)).toMatchObject({ input: 6, cachedInput: 0.6, cacheWrite: 7.5, output: 22.5 })
})

test("a provider's own price wins, and a rate that it leaves out errs high", async () => {
  const prices = { 'Claude-Sonnet-4-5': { input: 0.1, output: 0.3 } }
  expect(await priceOf('anthropic', 'claude-sonnet-4-5', { prices })).toEqual([
    { above: 0, input: 0.1, cachedInput: 0.1, cacheWrite: 0.125, output: 0.3 },
  ])
})

test.each([
  ['openai-compatible', 'gpt-4o-mini', 0.15],
  ['google', 'models/gemini-2.5-pro', 1.25],
  ['openai-compatible', 'mistral-large-latest', undefined],
  ['openai-compatible', 'gpt-oss-20b', undefined],
  ['openai', 'constructor', undefined],
])('at an unknown address, the input of %s %s costs %s', async (kind, model, input) => {
  expect((await priceOf(kind, model))?.[0].input).toBe(input)
})
