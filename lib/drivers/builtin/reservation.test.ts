import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Prisma } from '@/lib/db/client'
import { NO_USAGE, priceUsage } from '@/lib/drivers/models/usage'
import { fitCall, reserve } from './reservation'

const { Decimal } = Prisma
const PRICE = [
  { above: 0, input: 3, cachedInput: 0.3, cacheWrite: 3.75, output: 15 },
  { above: 2000, input: 6, cachedInput: 0.6, cacheWrite: 7.5, output: 22.5 },
]

function budget(of, limit, spent = 0, reserved = 0) {
  return { of, id: of, limit: new Decimal(limit), spent: new Decimal(spent), reserved: new Decimal(reserved) }
}

test.each([
  ['reserves the bound and all the output', [budget('day', 10_000)], { kind: 'fits', tokens: 1500 }],
  ['cuts the output to the tokens left', [budget('day', 1100)], { maxOutputTokens: 100, rationedBy: 'day' }],
  ['cuts the output to the dollars left', [budget('run', 0.00525)], { maxOutputTokens: 100, rationedBy: 'run' }],
  ['waits for other calls', [budget('mission', 1, 0, 0.999)], { kind: 'taken' }],
  ['trusts the estimate while most is left', [budget('day', 900)], { maxOutputTokens: 400, tokens: 900 }],
  ['trusts only the bound when little is', [budget('day', 10_000, 9100)], { kind: 'short' }],
  ['is refused by a cap of 0', [budget('workspace', 0)], { kind: 'short', budget: { of: 'workspace' } }],
])('a call %s', (_, budgets, fit) => {
  const call = { input: { estimate: 250, bound: 1000 }, maxOutputTokens: 500, price: PRICE }
  expect(fitCall(call, budgets)).toMatchObject(fit)
})

test('no cap restrains a model with no price', () => {
  const call = { input: { estimate: 250, bound: 1000 }, maxOutputTokens: 500, price: null }
  expect(fitCall(call, [budget('run', 0)])).toMatchObject({ kind: 'fits', cost: null })
})

test('calls under way together pass no limit, though each costs all that it may', () => {
  const sizes = fc.array(fc.tuple(fc.integer({ min: 1, max: 3000 }), fc.integer({ min: 1, max: 3000 })))
  const property = fc.property(sizes, fc.nat(20_000), fc.nat(200), (calls, maxTokens, cap) => {
    const budgets = [budget('day', maxTokens), budget('workspace', cap / 1000)]
    let [tokens, cost] = [0, new Decimal(0)]
    for (const [bound, maxOutputTokens] of calls) {
      const fit = fitCall({ input: { bound, estimate: Math.ceil(bound / 2) }, maxOutputTokens, price: PRICE }, budgets)
      if (fit.kind !== 'fits') continue
      reserve(budgets, fit)
      tokens += bound + fit.maxOutputTokens
      cost = cost.add(priceUsage({ ...NO_USAGE, cacheWrite: bound, output: fit.maxOutputTokens }, PRICE))
    }
    expect(tokens).toBeLessThanOrEqual(maxTokens)
    expect(cost.lte(cap / 1000)).toBe(true)
  })
  fc.assert(property, { seed: 15, numRuns: 200 })
})
