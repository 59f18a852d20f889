'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { FilterBar, FoldedFilters, SearchFilter, SelectFilter } from '@/components/ui/filters'
import { useUrlFilters } from '@/components/ui/use-url-filters'
import type { RunNeed } from '@/lib/subjects/runs/schemas'
import { RUN_STATES } from '@/lib/subjects/runs/states'
import { DateFilters } from './date-filters'
import { RUN_FILTERS } from './filter-names'
import { ScheduleFilter } from './schedule-filter'
import { AgentFilter, ChosenFilter, MissionFilter } from './subject-filters'

interface RunFiltersProps {
  reasons: { value: string; label: string }[]
  scheduleName?: string | null
  need?: RunNeed
}

/** The parameters of each filter that a phone folds away. */
const FOLDED = [['scheduleId'], ['state'], ['period', 'from', 'to'], ['agent'], ['missionId'], ['reason'], ['origin']]

/** One line, with the filters that are used most and any that is set. On a phone it has only the search box. */
export function RunFilters({ reasons, scheduleName, need }: RunFiltersProps): ReactNode {
  const t = useTranslations()
  return (
    <FilterBar names={[...RUN_FILTERS]}>
      <FoldedFilters
        folded={FOLDED}
        search={<SearchFilter name="search" label={t('runs.filters.search')} />}
        more={(unfolded) => <RareFilters unfolded={unfolded} reasons={reasons} />}
      >
        <ScheduleFilter named={scheduleName} />
        <SelectFilter
          name="state"
          label={t('runs.filters.state')}
          anyLabel={t('runs.filters.anyState')}
          options={RUN_STATES.map((value) => ({ value, label: t(`ui.runState.${value}`) }))}
        />
        <DateFilters />
      </FoldedFilters>
      <ChosenFilter name="need" label={t(need ? `overview.needs.kinds.${need}` : 'overview.needs.title')} />
      <ChosenFilter name="started" label={t('runs.filters.started')} />
    </FilterBar>
  )
}

function RareFilters({ unfolded, reasons }: Pick<RunFiltersProps, 'reasons'> & { unfolded: boolean }): ReactNode {
  const t = useTranslations()
  const { params } = useUrlFilters()
  const shows = (name: string): boolean => unfolded || params.has(name)
  return (
    <>
      {shows('agent') && <AgentFilter />}
      {shows('missionId') && <MissionFilter />}
      {shows('reason') && (
        <SelectFilter
          name="reason"
          label={t('runs.filters.reason')}
          anyLabel={t('runs.filters.anyReason')}
          options={reasons}
        />
      )}
      {shows('origin') && (
        <SelectFilter
          name="origin"
          label={t('runs.filters.origin')}
          anyLabel={t('runs.filters.anyOrigin')}
          options={(['schedule', 'manual'] as const).map((value) => ({ value, label: t(`runs.origin.${value}`) }))}
        />
      )}
    </>
  )
}
