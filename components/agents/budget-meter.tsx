import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Meter } from '@/components/ui/meter'
import { NEAR_BUDGET } from '@/lib/subjects/workspace/caps'

export function BudgetMeter({ tokens, budget, spent }: { tokens: number; budget: number; spent: boolean }): ReactNode {
  const t = useTranslations('agents.usage')
  const warned = tokens >= budget * NEAR_BUDGET ? 'warning' : 'accent'
  return <Meter label={t('tokensToday')} value={tokens} max={budget} tone={spent ? 'danger' : warned} />
}
