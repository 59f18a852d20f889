import { z } from 'zod'

/** In dollars. */
const MAX_CAP = 1_000_000_000
/** In dollars per million tokens. */
export const MAX_PRICE = 100_000

const CURRENCY = /^(?:US\$|\$|USD)|(?:US\$|\$US|\$|USD)$/i
/** "1,500" is 1500 in English and 1.5 in French, so it fits none of these. */
const WRITINGS: [RegExp, (text: string) => string][] = [
  [/^(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i, (text) => text],
  [/^(?:0,\d+|\d+,(?:\d{1,2}|\d{4,}))$/, (text) => text.replace(',', '.')],
  [/^[1-9]\d{0,2}(?:(?:,\d{3})+\.\d+|(?:,\d{3}){2,})$/, (text) => text.replaceAll(',', '')],
  [/^[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?$/, (text) => text.replaceAll(' ', '').replace(',', '.')],
]
const MAX_TYPED_LENGTH = 50

/** Reads dollars as people write them, such as "$5", "1,50" or "1,500.00". Returns null if no one reading is plain. */
export function readAmount(typed: string): number | null {
  if (typed.length > MAX_TYPED_LENGTH) return null
  const text = typed.normalize('NFKC').trim().replace(CURRENCY, '').trim()
  const amount = Number(WRITINGS.find(([pattern]) => pattern.test(text))?.[1](text))
  return Number.isFinite(amount) ? amount : null
}

/** Dollars from 0 up to `most`, as a number or as text. */
export function amountSchema(most: number) {
  return z.union([z.number(), z.string()]).transform((given, context) => {
    const amount = typeof given === 'string' ? readAmount(given) : given
    if (amount !== null && amount >= 0 && amount <= most) return amount
    context.addIssue({ code: 'custom', params: { key: 'api.field.amount', values: { most } } })
    return z.NEVER
  })
}

export const capSchema = amountSchema(MAX_CAP).nullish()
