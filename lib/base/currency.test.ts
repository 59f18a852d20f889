import { expect, test } from 'vitest'
import { formatAmount } from './currency'

test.for([
  [0, 'en', undefined, '$0.00'],
  [1234.567, 'en', undefined, '$1,234.57'],
  [0.426, 'en', undefined, '$0.43'],
  [0.05, 'en', undefined, '$0.05'],
  [0.0123, 'en', undefined, '$0.012'],
  [0.00000042, 'en', undefined, '$0.00000042'],
  [10, 'fr', undefined, '10,00 $US'],
  [10, 'fr', { code: 'EUR', rate: 0.92 }, '9,20 €'],
  [10, 'en', { code: 'CAD', rate: 1.4 }, 'CA$14.00'],
  [10, 'en', { code: 'JPY', rate: 150.26 }, '¥1,503'],
  [0.001, 'en', { code: 'JPY', rate: 150 }, '¥0.15'],
])('%d dollars in %s and %j read as %s', ([dollars, locale, currency, text]) => {
  expect(formatAmount(dollars, locale, currency).replace(/\s/g, ' ')).toBe(text)
})
