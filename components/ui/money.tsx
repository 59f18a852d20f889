'use client'

import { useLocale, useTranslations } from 'next-intl'
import { createContext, type ReactNode, use } from 'react'
import { type Currency, formatAmount } from '@/lib/base/currency'

/** The workspace's own currency, if it has one. */
export const CurrencyContext = createContext<Currency | null>(null)

/** For where only text will do, such as a chart's axis. */
export function useFormatMoney(): (dollars: number) => string {
  const locale = useLocale()
  const currency = use(CurrencyContext) ?? undefined
  return (dollars) => formatAmount(dollars, locale, currency)
}

/** Every amount on a page: given in dollars, and shown in the workspace's currency. Null is unpriced, never zero. */
export function Money({ dollars }: { dollars: number | null }): ReactNode {
  const t = useTranslations('ui')
  const locale = useLocale()
  const currency = use(CurrencyContext)
  if (dollars === null) return <span className="text-muted">{t('unpriced')}</span>
  return (
    <span title={currency ? formatAmount(dollars, locale) : undefined} className="whitespace-nowrap tabular-nums">
      {formatAmount(dollars, locale, currency ?? undefined)}
    </span>
  )
}
