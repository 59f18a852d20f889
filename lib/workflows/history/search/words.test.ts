import fc from 'fast-check'
import { expect, test } from 'vitest'
import { excerptOf } from './excerpts'
import { keysOf, meets, termsOf } from './words'

function finds(text: string, search: string): boolean {
  const keys = keysOf(text)
  return termsOf(search).every((term) => keys.some((key) => meets(key, term)))
}

test.each([
  ['Two invoices are overdue', 'OVERDUE invo', 'overdue'],
  ['Two invoices are overdue', 'are over', 'are overdue'],
  ['L’échéance du cœur de l’ÉTÉ', 'coeur', 'cœur'],
  ['L’échéance du cœur de l’ÉTÉ', "l'ete", 'l’ÉTÉ'],
  ['Une e\u0301che\u0301ance', 'Échéance', 'e\u0301che\u0301ance'],
  ['Große Straße', 'STRASSE', 'Straße'],
  ['Счёт не оплачен', 'СЧЕТ', 'Счёт'],
  ['Ο ΚΌΣΜΟΣ', 'κος', 'ΚΌΣΜΟΣ'],
  ['İstanbul', 'istan', 'İstanbul'],
  ['注文は東京の倉庫から出荷されました', '東京の倉庫', '東京の倉庫'],
  ['注文は東京の倉庫から', '倉', '倉'],
  ['APIサーバーが停止', 'ｻｰﾊﾞｰ', 'サーバー'],
  ['在庫を１２件確認', '12件', '１２件'],
  ['서울에서 출고', '서울', '서울'],
  ['See https://example.com/reports/42?x=1.', 'example.com/rep', 'example.com/reports'],
  ['Run 0195f3a2-7c1e-7b52-9d4e-0a1b2c3d4e5f failed', '7c1e-7b52', '7c1e-7b52'],
  ['Invoice INV-20417', '2041', '20417'],
  ['Due 2027-01-04, total 1,234.50', '1,234.50', '1,234.50'],
  ['KeyError: customer_id', 'customer id', 'customer_id'],
  ['Backup ❌ twice', '❌', '❌'],
  ['cats and dogs', "!cats:* & 'dogs' | \\", 'cats'],
])('%s is found by %s', (text, search, match) => {
  expect(finds(text, search)).toBe(true)
  expect(excerptOf('result', text, search)?.match).toBe(match)
})

test.each([
  ['Two invoices are overdue', 'voices'],
  ['Two invoices are overdue', 'invoices paid'],
  ['Due 2027-04-01', '2027-01-04'],
  ['10.0.14.1', '10.0.1.14'],
  ['京都の東', '東京'],
  ['ガス', 'カス'],
])('%s is not found by %s', (text, search) => {
  expect(finds(text, search)).toBe(false)
})

test('any text is found by itself, and no key can be read as query syntax', () => {
  const texts = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: 'grapheme' }), fc.string())
  for (const text of [...fc.sample(texts, { seed: 3, numRuns: 500 }), 'ﷺ ŉ ＇＼＃ ⑴ #️⃣']) {
    expect(finds(`before ${text} after`, text), text).toBe(true)
    expect(keysOf(text).join(''), text).not.toMatch(/[\s'\\#\0\p{Surrogate}]/u)
  }
})

test('an excerpt is one short line, cut between words', () => {
  const text = `${'early words '.repeat(20)}the\n\nneedle ${'😀'.repeat(80)}`
  expect(excerptOf('result', text, 'needle')).toEqual({
    from: 'result',
    before: '…words early words early words the ',
    match: 'needle',
    after: ` ${'😀'.repeat(49)}…`,
  })
})
