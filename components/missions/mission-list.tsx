'use client'

import { Flag, SearchX } from 'lucide-react'
import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { EmptyState } from '@/components/ui/empty-state'
import { FilterBar, SearchFilter, SelectFilter } from '@/components/ui/filters'
import { NameLink } from '@/components/ui/link'
import { PageHeader } from '@/components/ui/page-header'
import { Pager } from '@/components/ui/pager'
import { CellNote, type Column, Table } from '@/components/ui/table'
import { Time } from '@/components/ui/time'
import { Spending } from '@/components/usage/spending'
import { useSpending } from '@/components/usage/use-spending'
import type { Page } from '@/lib/base/paging'
import type { MissionView } from '@/lib/subjects/missions/schemas'
import { NewMission } from './mission-forms'

interface MissionListProps {
  missions: Page<MissionView>
  filtered: boolean
  whyNotCreate: string | null
}

export function MissionList({ missions, filtered, whyNotCreate }: MissionListProps): ReactNode {
  const t = useTranslations('missions')
  const nav = useTranslations('ui.nav')
  const format = useFormatter()
  const workspace = useWorkspace()
  const usage = useTranslations('usage')
  const spending = useSpending('mission', missions.items)
  const columns: Column<MissionView>[] = [
    {
      header: t('mission'),
      cell: ({ id, name, description }) => (
        <>
          <NameLink href={`/w/${workspace}/missions/${id}`}>{name}</NameLink>
          {description && <CellNote>{description}</CellNote>}
        </>
      ),
    },
    { header: t('owners.title'), width: 'w-1/4', cell: ({ owners }) => owners.map(({ name }) => name).join(', ') },
    {
      header: nav('schedules'),
      width: 'w-28',
      align: 'end',
      cell: ({ scheduleCount }) => <span className="tabular-nums">{format.number(scheduleCount)}</span>,
    },
    {
      header: usage('month.spent'),
      width: 'w-40',
      align: 'end',
      cell: ({ id }) => {
        const figures = spending.get(id)
        return figures && <Spending {...figures} />
      },
    },
    {
      header: t('created'),
      width: 'w-36',
      align: 'end',
      hideBelow: 'md',
      cell: ({ createdAt }) => <Time value={createdAt} format="date" />,
    },
  ]
  return (
    <>
      <PageHeader title={nav('missions')} description={t('intro')} actions={<NewMission whyNot={whyNotCreate} />} />
      {missions.items.length === 0 && !filtered ? (
        <EmptyState icon={<Flag />} title={t('none')} action={<NewMission whyNot={whyNotCreate} />}>
          {t('noneText')}
        </EmptyState>
      ) : (
        <>
          <FilterBar names={['search', 'mine']}>
            <SearchFilter name="search" label={t('search')} />
            <SelectFilter
              name="mine"
              label={t('owners.title')}
              anyLabel={t('anyOwner')}
              options={[{ value: 'true', label: t('mine') }]}
            />
          </FilterBar>
          <Table
            label={nav('missions')}
            columns={columns}
            rows={missions.items}
            rowKey={({ id }) => id}
            empty={<EmptyState icon={<SearchX />} title={t('noMatch')} />}
          />
          <Pager nextCursor={missions.nextCursor} />
        </>
      )}
    </>
  )
}
