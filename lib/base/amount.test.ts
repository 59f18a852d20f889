import { expect, test } from 'vitest'
import { capSchema } from './amount'

test.each([
  ['1,50', 1.5],
  ['$5', 5],
  [' 5 $ ', 5],
  ['0,125', 0.125],
  ['1,500.25', 1500.25],
  ['1\u202f500,25', 1500.25],
  ['1e-7', 1e-7],
  [0, 0],
])('%j is read as %d', (given, amount) => {
  expect(capSchema.parse(given)).toBe(amount)
})

test.for(['1,500', '', '-1', '5 €', '0x10', '1e400', 'NaN', '1.2.3', -1, 1e10, Number.NaN, Infinity, true])(
  '%s is refused',
  (given) => {
    expect(capSchema.safeParse(given).success).toBe(false)
  },
)
