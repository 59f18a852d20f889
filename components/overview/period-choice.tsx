'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { remember } from '@/components/frame/preferences'
import { Link } from '@/components/ui/link'
import { useUrlFilters } from '@/components/ui/use-url-filters'
import { OVERVIEW_PERIODS, type OverviewPeriod } from '@/lib/workflows/reports/overview-periods'

export function PeriodChoice({ chosen }: { chosen: OverviewPeriod }): ReactNode {
  const t = useTranslations('overview.period')
  const { hrefWith } = useUrlFilters()
  return (
    <nav aria-label={t('label')} className="flex w-fit max-w-full overflow-x-auto rounded-lg bg-subtle p-0.5">
      {OVERVIEW_PERIODS.map((period) => (
        <Link
          key={period}
          href={hrefWith({ period })}
          replace
          scroll={false}
          onClick={() => remember('overviewPeriod', period)}
          aria-current={period === chosen ? 'true' : undefined}
          className="shrink-0 rounded-md px-2.5 py-1 font-medium text-muted text-sm -outline-offset-2 hover:text-ink aria-[current]:bg-surface aria-[current]:text-ink aria-[current]:shadow-xs"
        >
          {t(period)}
        </Link>
      ))}
    </nav>
  )
}
