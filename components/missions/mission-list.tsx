'use client'

import { Flag, SearchX } from 'lucide-react'
import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { Badge } from '@/components/ui/badge'
import { EmptyState } from '@/components/ui/empty-state'
import { FilterBar, FoldedFilters, SearchFilter, SelectFilter } from '@/components/ui/filters'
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
  /** Whether the viewer has any mission, whatever the filters. */
  hasAny: boolean
  whyNotCreate: string | null
}

export function MissionList({ missions, hasAny, whyNotCreate }: MissionListProps): ReactNode {
  const t = useTranslations('missions')
  const nav = useTranslations('ui.nav')
  const format = useFormatter()
  const workspace = useWorkspace()
  const usage = useTranslations('usage')
  const spending = useSpending('mission', missions.items)
  const columns: Column<MissionView>[] = [
    {
      header: t('mission'),
      cell: ({ id, name, description, archived }) => (
        <>
          <div className="flex items-center gap-2">
            <NameLink href={`/w/${workspace}/missions/${id}`}>{name}</NameLink>
            {archived && <Badge>{t('archive.badge')}</Badge>}
          </div>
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
      {!hasAny ? (
        <EmptyState icon={<Flag />} title={t('none')} action={<NewMission whyNot={whyNotCreate} />}>
          {t('noneText')}
        </EmptyState>
      ) : (
        <>
          <FilterBar names={['search', 'mine', 'state']}>
            <FoldedFilters folded={[['mine'], ['state']]} search={<SearchFilter name="search" label={t('search')} />}>
              <SelectFilter
                name="mine"
                label={t('owners.title')}
                anyLabel={t('anyOwner')}
                options={[{ value: 'true', label: t('mine') }]}
              />
              <SelectFilter
                name="state"
                label={t('state.label')}
                anyLabel={t('state.active')}
                options={(['archived', 'all'] as const).map((value) => ({ value, label: t(`state.${value}`) }))}
              />
            </FoldedFilters>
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
