'use client'

import { useFormatter, useTranslations } from 'next-intl'
import { type ReactNode, use } from 'react'
import { Chart } from '@/components/charts/chart'
import { useLive } from '@/components/data/use-read'
import { Tokens } from '@/components/runs/figures'
import { Stat } from '@/components/ui/card'
import { CurrencyContext, Money, useFormatMoney } from '@/components/ui/money'
import { Pager } from '@/components/ui/pager'
import { Tabs } from '@/components/ui/tabs'
import { useUrlFilters } from '@/components/ui/use-url-filters'
import { SECOND } from '@/lib/base/time'
import { USAGE_FACETS, type UsageFacet } from '@/lib/base/usage-facets'
import type { InputOf } from '@/lib/server/runtime'
import type { Usage } from '@/lib/workflows/reports/usage/schemas'
import { UsageTable } from './usage-table'

const EVERY_MS = 15 * SECOND

interface UsageReportProps {
  query: InputOf<'getUsage'> & { by: UsageFacet }
  initial: Usage
}

/** A period's total, its chart and its breakdown. */
export function UsageReport({ query, initial }: UsageReportProps): ReactNode {
  const t = useTranslations('usage')
  const format = useFormatter()
  const { hrefWith } = useUrlFilters()
  const usage = useLive('getUsage', query, initial, EVERY_MS)
  const { runs, tokens, cost, unpricedRuns } = usage.total
  return (
    <>
      <section aria-label={t('totals')} className="grid grid-cols-2 gap-2.5 md:grid-cols-4">
        <Stat label={t('cost')} note={cost !== null && unpricedRuns > 0 && t('plusUnpriced', { count: unpricedRuns })}>
          <Money dollars={cost} />
        </Stat>
        <Stat label={t('startedRuns')}>{format.number(runs)}</Stat>
        <Stat label={t('reportedTokens')}>
          <Tokens value={tokens} />
        </Stat>
        <Stat label={t('unpricedRuns')} note={unpricedRuns > 0 && t('unpricedText')}>
          {format.number(unpricedRuns)}
        </Stat>
      </section>
      {Boolean(cost) && <CostChart {...usage} />}
      <Tabs
        label={t('breakdown')}
        tabs={USAGE_FACETS.map((by) => ({ href: hrefWith({ by }), label: t(`by.${by}`), current: by === query.by }))}
      />
      <UsageTable by={query.by} usage={usage} />
      {query.by === 'model' && runs > 0 && <p className="text-muted text-xs">{t('twoModels')}</p>}
      <Pager nextCursor={usage.nextCursor} />
    </>
  )
}

function CostChart({ step, steps }: Usage): ReactNode {
  const t = useTranslations('usage')
  const formatMoney = useFormatMoney()
  // It is drawn in the workspace's currency, so that the axis has round amounts.
  const rate = use(CurrencyContext)?.rate ?? 1
  return (
    <Chart
      title={t(`chart.${step}`)}
      kind="bars"
      utcStep={step}
      decimals
      series={[{ key: 'cost', label: t('cost'), tone: 'accent' }]}
      points={steps.map(({ at, cost }) => ({ at, values: { cost: cost && cost * rate } }))}
      formatValue={(value) => formatMoney(value / rate)}
    />
  )
}
