'use client'

import { ListFilter } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Button } from '@/components/ui/button'
import { FilterBar, SearchFilter, SelectFilter } from '@/components/ui/filters'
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
  const { params } = useUrlFilters()
  const [unfolded, setUnfolded] = useState(false)
  const shows = (name: string): boolean => unfolded || params.has(name)
  const count = FOLDED.filter((names) => names.some((name) => params.has(name))).length
  return (
    <FilterBar names={[...RUN_FILTERS]}>
      <div className="min-w-0 max-sm:flex-1 max-sm:basis-48">
        <SearchFilter name="search" label={t('runs.filters.search')} />
      </div>
      <Button icon={<ListFilter />} aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
        {t(count > 0 ? 'runs.filters.moreSet' : 'runs.filters.more', { count })}
      </Button>
      <div className={unfolded ? 'contents' : 'contents max-sm:hidden'}>
        <ScheduleFilter named={scheduleName} />
        <SelectFilter
          name="state"
          label={t('runs.filters.state')}
          anyLabel={t('runs.filters.anyState')}
          options={RUN_STATES.map((value) => ({ value, label: t(`ui.runState.${value}`) }))}
        />
        <DateFilters />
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
      </div>
      <ChosenFilter name="need" label={t(need ? `overview.needs.kinds.${need}` : 'overview.needs.title')} />
      <ChosenFilter name="started" label={t('runs.filters.started')} />
    </FilterBar>
  )
}
