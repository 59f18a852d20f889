import { z } from 'zod'
import { type Currency, DOLLARS } from '@/lib/base/currency'
import type { Workspace } from '@/lib/db/client'

const MIN_RATE = 0.0001
const MAX_RATE = 1e9

function isOtherCurrency(code: string): boolean {
  return code !== DOLLARS.code && Intl.supportedValuesOf('currency').includes(code)
}

export const currencySchema = z
  .strictObject({
    code: z
      .string()
      .trim()
      .toUpperCase()
      .refine(isOtherCurrency, { params: { key: 'usage.currency.unknown' } })
      .describe('Of ISO 4217, such as EUR'),
    rate: z.number().min(MIN_RATE).max(MAX_RATE).describe('How much of it one US dollar buys'),
  })
  .describe('What pages show amounts in. Null for US dollars, which the API always uses')

export function currencyOf({ currency }: Pick<Workspace, 'currency'>): Currency | null {
  return currency as Currency | null
}
