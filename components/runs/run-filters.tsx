'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { FilterBar, SelectFilter } from '@/components/ui/filters'
import { RUN_STATES } from '@/lib/runs/states'
import { DateFilters } from './date-filters'
import { RUN_FILTERS } from './filter-names'
import { AgentFilter, ChosenFilter, MissionFilter } from './subject-filters'

interface RunFiltersProps {
  reasons: { value: string; label: string }[]
  scheduleName?: string | null
}

export function RunFilters({ reasons, scheduleName }: RunFiltersProps): ReactNode {
  const t = useTranslations()
  return (
    <FilterBar names={[...RUN_FILTERS]}>
      <ChosenFilter name="scheduleId" label={scheduleName ?? t('runs.filters.schedule')} />
      <AgentFilter />
      <MissionFilter />
      <SelectFilter
        name="state"
        label={t('runs.filters.state')}
        anyLabel={t('runs.filters.anyState')}
        options={RUN_STATES.map((value) => ({ value, label: t(`ui.runState.${value}`) }))}
      />
      <SelectFilter
        name="reason"
        label={t('runs.filters.reason')}
        anyLabel={t('runs.filters.anyReason')}
        options={reasons}
      />
      <SelectFilter
        name="origin"
        label={t('runs.filters.origin')}
        anyLabel={t('runs.filters.anyOrigin')}
        options={(['schedule', 'manual'] as const).map((value) => ({ value, label: t(`runs.origin.${value}`) }))}
      />
      <DateFilters />
    </FilterBar>
  )
}
