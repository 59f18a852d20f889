'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { remember } from '@/components/frame/preferences'
import { Segments } from '@/components/ui/segments'
import { useUrlFilters } from '@/components/ui/use-url-filters'
import { OVERVIEW_PERIODS, type OverviewPeriod } from '@/lib/workflows/reports/overview-periods'

export function PeriodChoice({ chosen }: { chosen: OverviewPeriod }): ReactNode {
  const t = useTranslations('overview.period')
  const { hrefWith } = useUrlFilters()
  return (
    <Segments
      replace
      label={t('label')}
      segments={OVERVIEW_PERIODS.map((period) => ({
        href: hrefWith({ period }),
        label: t(period),
        current: period === chosen,
        onClick: () => remember('overviewPeriod', period),
      }))}
    />
  )
}
