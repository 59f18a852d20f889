'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, use } from 'react'
import { CurrencyContext } from '@/components/ui/money'

export function CurrencyNote(): ReactNode {
  const t = useTranslations('usage.currency')
  const currency = use(CurrencyContext)
  return currency && <p className="text-muted text-xs">{t('note', { ...currency })}</p>
}
