'use client'

import { CalendarClock } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useLive } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { RepeatCell } from '@/components/schedules/repeat'
import { ButtonLink } from '@/components/ui/button'
import { Section } from '@/components/ui/card'
import { EmptyState } from '@/components/ui/empty-state'
import { NameLink } from '@/components/ui/link'
import { ScheduleStateBadge } from '@/components/ui/state-badge'
import { CellNote, type Column, Table } from '@/components/ui/table'
import { Time } from '@/components/ui/time'
import type { OutputOf } from '@/lib/server/runtime'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'
import { briefListOf, type ScheduleScope } from './brief-list'

/** The first schedules of a mission or an agent, trouble first, and the way to the full lists. */
export function BriefSchedules({ of, initial }: { of: ScheduleScope; initial: OutputOf<'listSchedules'> }): ReactNode {
  const t = useTranslations('missions.schedules')
  const nav = useTranslations('ui.nav')
  const base = `/w/${useWorkspace()}`
  const query = new URLSearchParams(of)
  const { items, total } = useLive('listSchedules', briefListOf(of), initial)
  const columns: Column<ScheduleView>[] = [
    {
      header: t('name'),
      cell: ({ id, name, missionName, agentDisplayName, trouble }) => (
        <>
          <NameLink href={`${base}/schedules/${id}`}>{name}</NameLink>
          <CellNote>{trouble?.message ?? ('agent' in of ? missionName : agentDisplayName)}</CellNote>
        </>
      ),
    },
    { header: t('state'), width: 'w-28', cell: ({ state }) => <ScheduleStateBadge state={state} /> },
    { header: t('repeat'), cell: (schedule) => <RepeatCell {...schedule} /> },
    {
      header: t('next'),
      width: 'w-36',
      cell: ({ nextRunAt }) => (nextRunAt ? <Time value={nextRunAt} format="relative" /> : '–'),
    },
  ]
  return (
    <Section
      title={nav('schedules')}
      actions={
        <>
          <ButtonLink size="sm" href={`${base}/runs?${query}`}>
            {t('history')}
          </ButtonLink>
          {total > 0 && (
            <ButtonLink size="sm" href={`${base}/schedules?${query}`}>
              {t('all', { total })}
            </ButtonLink>
          )}
        </>
      }
    >
      <Table
        label={nav('schedules')}
        columns={columns}
        rows={items}
        rowKey={({ id }) => id}
        empty={
          <EmptyState icon={<CalendarClock />} title={t('none')}>
            {t('noneText')}
          </EmptyState>
        }
      />
    </Section>
  )
}
