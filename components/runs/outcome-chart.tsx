'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Chart } from '@/components/charts/chart'
import type { RunTotals } from '@/lib/workflows/reports/schemas'
import { countOf, OUTCOMES, type Outcome } from './outcomes'

export function OutcomeChart({ totals: { runs, states, steps } }: { totals: RunTotals }): ReactNode {
  const t = useTranslations('runs.totals')
  if (runs === 0) return null
  const seen = (Object.keys(OUTCOMES) as Outcome[]).filter((outcome) => countOf(outcome, states) > 0)
  return (
    <Chart
      title={t('chart')}
      kind="bars"
      series={seen.map((key) => ({ key, label: t(key), tone: OUTCOMES[key].tone }))}
      points={steps.map((step) => ({
        at: step.at,
        values: Object.fromEntries(seen.map((outcome) => [outcome, countOf(outcome, step.states)])),
      }))}
    />
  )
}
