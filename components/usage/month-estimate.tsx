'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useRead } from '@/components/data/use-read'
import { Card } from '@/components/ui/card'
import { Money } from '@/components/ui/money'
import { Notice } from '@/components/ui/notice'
import { SECOND } from '@/lib/base/time'
import type { InputOf } from '@/lib/server/runtime'
import type { Estimate } from '@/lib/workflows/reports/usage/schemas'

/** A trial's cost is known only once it ends. */
const WITH_TRIAL_EVERY_MS = 2 * SECOND

type MonthEstimateProps = Omit<InputOf<'getCostEstimate'>, 'jobs'> & {
  /** In the schedule's first 30 days. Null when its timing cannot tell. */
  runs: number | null
}

/** What a month of a schedule should cost, before it is saved, beside what is left of the cap. */
export function MonthEstimate({ runs, ...precedents }: MonthEstimateProps): ReactNode {
  const t = useTranslations('usage.estimate')
  const query = { ...precedents, jobs: runs ?? 1 }
  const { data } = useRead('getCostEstimate', query, { everyMs: Boolean(query.trialId) && WITH_TRIAL_EVERY_MS })
  if (!data) return null
  const { basis, pricedRuns, unpricedRuns, costPerJob, cap } = data
  // It is multiplied here, since the answer in hand may be for the timing as it was a moment ago.
  const cost = costPerJob && costPerJob * query.jobs
  return (
    <Card role="group" aria-label={t('title')} className="flex flex-col gap-2 text-sm">
      <p className="text-muted">{t('title')}</p>
      {cost === null ? (
        <p>{t(basis ? 'unpriced' : 'noRuns')}</p>
      ) : (
        <div>
          <p className="font-semibold">
            {t.rich(runs === null ? 'perRun' : 'perMonth', { count: query.jobs, cost: () => <Money dollars={cost} /> })}
          </p>
          <p className="text-muted">
            {t.rich('basis', { basis: basis ?? '', count: pricedRuns, cost: () => <Money dollars={costPerJob} /> })}
            {unpricedRuns > 0 && ` ${t('leftOut', { count: unpricedRuns })}`}
          </p>
        </div>
      )}
      {cap && <CapLeft cap={cap} cost={cost} />}
    </Card>
  )
}

function CapLeft({
  cap: { of, amount, left },
  cost,
}: {
  cap: NonNullable<Estimate['cap']>
  cost: number | null
}): ReactNode {
  const t = useTranslations('usage.estimate')
  return (
    <>
      <p>{t.rich('left', { of, left: () => <Money dollars={left} />, cap: () => <Money dollars={amount} /> })}</p>
      {cost !== null && cost > left && <Notice tone="warning">{t(cost > amount ? 'overCap' : 'overLeft')}</Notice>}
    </>
  )
}
