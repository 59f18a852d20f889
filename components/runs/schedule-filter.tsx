'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useRead } from '@/components/data/use-read'
import { useUrlFilters } from '@/components/ui/use-url-filters'
import { LookupFilter } from './subject-filters'

/** `named` comes from the schedule's runs, which also know the name of one that was deleted. */
export function ScheduleFilter({ named }: { named?: string | null }): ReactNode {
  const t = useTranslations('runs.filters')
  const [search, setSearch] = useState('')
  // A page of schedules is slow to read, and most visits never open the list.
  const [wanted, setWanted] = useState(false)
  const id = useUrlFilters().params.get('scheduleId') ?? ''
  const { data } = useRead('listSchedules', { search, limit: 20 }, { enabled: wanted })
  const chosen = useRead('getSchedule', { id }, { enabled: Boolean(id) && !named })
  return (
    <div className="contents" onFocusCapture={() => setWanted(true)} onPointerEnter={() => setWanted(true)}>
      <LookupFilter
        name="scheduleId"
        label={t('schedule')}
        anyLabel={t('anySchedule')}
        options={data?.items.map(({ id, name, missionName }) => ({ value: id, label: name, hint: missionName }))}
        valueLabel={named ?? chosen.data?.name ?? t('schedule')}
        onSearch={setSearch}
      />
    </div>
  )
}
