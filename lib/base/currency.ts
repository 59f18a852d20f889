import { clamp } from 'es-toolkit'
import type { Locale } from './locale'

/** What a workspace shows amounts in. They are stored, capped and served in dollars whatever it is. */
export interface Currency {
  /** Of ISO 4217. */
  code: string
  /** How much of it one US dollar buys. */
  rate: number
}

export const DOLLARS: Currency = { code: 'USD', rate: 1 }

/** The most that Intl takes on Node.js 20. */
const MAX_DECIMALS = 20

const formats = new Map<string, Intl.NumberFormat>()

/** Making a format takes far longer than using one, and a table has dozens of amounts. */
function formatOf(locale: Locale, currency: string, maximumFractionDigits?: number): Intl.NumberFormat {
  const key = `${locale} ${currency} ${maximumFractionDigits}`
  const format =
    formats.get(key) ?? new Intl.NumberFormat(locale, { style: 'currency', currency, maximumFractionDigits })
  formats.set(key, format)
  return format
}

/** To the currency's smallest coin, or else to two significant digits, so that only nothing reads as zero. */
export function formatAmount(dollars: number, locale: Locale, { code, rate }: Currency = DOLLARS): string {
  const amount = dollars * rate
  const usual = formatOf(locale, code).resolvedOptions().maximumFractionDigits ?? 0
  const significant = amount === 0 ? 0 : 1 - Math.floor(Math.log10(Math.abs(amount)))
  return formatOf(locale, code, clamp(significant, usual, MAX_DECIMALS)).format(amount)
}
