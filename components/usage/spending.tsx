'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Blank } from '@/components/runs/figures'
import { Money } from '@/components/ui/money'
import { CellNote } from '@/components/ui/table'
import type { UsageFigures } from '@/lib/workflows/reports/usage/schemas'

/** What some runs cost, with how many of them that leaves out. */
export function Spending({ runs, cost, unpricedRuns }: Omit<UsageFigures, 'tokens'>): ReactNode {
  const t = useTranslations('usage')
  if (runs === 0 && !cost) return <Blank />
  return (
    <>
      <Money dollars={cost} />
      {cost !== null && unpricedRuns > 0 && <CellNote>{t('plusUnpriced', { count: unpricedRuns })}</CellNote>}
    </>
  )
}

/** This month's spending, under a row's recent runs, if any of it is known. */
export function SpendingNote({ figures }: { figures?: UsageFigures }): ReactNode {
  const t = useTranslations('usage')
  if (!figures || figures.cost === null || (figures.runs === 0 && !figures.cost)) return null
  const { cost, unpricedRuns } = figures
  return (
    <CellNote wrap>
      {t.rich('thisMonth', { cost: () => <Money dollars={cost} /> })}
      {unpricedRuns > 0 && ` ${t('plusUnpriced', { count: unpricedRuns })}`}
    </CellNote>
  )
}
