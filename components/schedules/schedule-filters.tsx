'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { AgentFilter, MissionFilter } from '@/components/runs/subject-filters'
import { Checkbox } from '@/components/ui/choice'
import { FilterBar, FoldedFilters, SearchFilter, SelectFilter } from '@/components/ui/filters'
import { useUrlFilters } from '@/components/ui/use-url-filters'
import { SCHEDULE_FILTERS } from './filters'

const STATES = ['active', 'paused', 'ended'] as const
const PAUSE_REASONS = ['manual', 'capability_withdrawn', 'failures', 'awaiting_agent', 'unreadable'] as const
const FOLDED = [['agent'], ['missionId'], ['state'], ['pauseReason'], ['trouble'], ['mine']]

export function ScheduleFilters(): ReactNode {
  const t = useTranslations()
  const { params, set } = useUrlFilters()
  return (
    <FilterBar names={[...SCHEDULE_FILTERS]}>
      <FoldedFilters folded={FOLDED} search={<SearchFilter name="search" label={t('schedules.filters.search')} />}>
        <AgentFilter />
        <MissionFilter />
        <SelectFilter
          name="state"
          label={t('schedules.filters.state')}
          anyLabel={t('schedules.filters.anyState')}
          options={STATES.map((value) => ({ value, label: t(`ui.scheduleState.${value}`) }))}
        />
        {(params.get('state') === 'paused' || params.has('pauseReason')) && (
          <SelectFilter
            name="pauseReason"
            label={t('schedules.filters.pauseReason')}
            anyLabel={t('schedules.filters.anyReason')}
            options={PAUSE_REASONS.map((value) => ({ value, label: t(`schedules.filters.reasons.${value}`) }))}
          />
        )}
        <div className="flex min-h-8 items-center gap-4 px-1">
          {(['trouble', 'mine'] as const).map((name) => (
            <Checkbox
              key={name}
              label={t(`schedules.filters.${name}`)}
              checked={params.get(name) === 'true'}
              onChange={({ target }) => set({ [name]: target.checked ? 'true' : null })}
            />
          ))}
        </div>
      </FoldedFilters>
    </FilterBar>
  )
}
