'use client'

import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Stat } from '@/components/ui/card'
import { Duration } from '@/components/ui/duration'
import { Money } from '@/components/ui/money'
import type { RunTotals } from '@/lib/workflows/reports/schemas'
import { Blank, Tokens } from './figures'
import { OutcomeChart } from './outcome-chart'
import { countOf } from './outcomes'

/** The figures and the chart of a set of runs. */
export function Totals({ totals }: { totals: RunTotals }): ReactNode {
  const t = useTranslations('runs.totals')
  const format = useFormatter()
  const { runs, states, tokens, unmeteredRuns, cost, unpricedRuns, averageDurationMs } = totals
  return (
    <div className="@container flex flex-col gap-2.5">
      <section aria-label={t('label')} className="grid @4xl:grid-cols-6 @lg:grid-cols-3 grid-cols-2 gap-2.5">
        <Stat
          label={t('runs')}
          note={
            averageDurationMs !== null &&
            t.rich('averageDuration', { duration: () => <Duration ms={averageDurationMs} /> })
          }
        >
          {format.number(runs)}
        </Stat>
        {(['succeeded', 'failed', 'skipped'] as const).map((outcome) => {
          const count = countOf(outcome, states)
          return (
            <Stat key={outcome} label={t(outcome)} note={count > 0 && t('share', { share: count / runs })}>
              <span className={outcome === 'failed' && count > 0 ? 'text-danger' : undefined}>
                {format.number(count)}
              </span>
            </Stat>
          )
        })}
        <Stat
          label={t('tokens')}
          note={tokens === null ? t('notReported') : unmeteredRuns > 0 && t('unmetered', { count: unmeteredRuns })}
        >
          <Tokens value={tokens} />
        </Stat>
        <Stat label={t('cost')} note={cost !== null && unpricedRuns > 0 && t('unpriced', { count: unpricedRuns })}>
          {cost === null && unpricedRuns === 0 ? <Blank /> : <Money dollars={cost} />}
        </Stat>
      </section>
      <OutcomeChart totals={totals} />
    </div>
  )
}
