'use client'

import { TriangleAlert } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { RowCheckbox } from '@/components/ui/choice'
import { NameLink } from '@/components/ui/link'
import { ScheduleStateBadge } from '@/components/ui/state-badge'
import { CellNote, type Column, Table } from '@/components/ui/table'
import { Time } from '@/components/ui/time'
import { SpendingNote } from '@/components/usage/spending'
import { useSpending } from '@/components/usage/use-spending'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'
import { FromFileBadge } from './from-file-badge'
import { OutcomeStrip } from './outcome-strip'
import { RepeatCell, useRepeatText } from './repeat'
import { ScheduleActions } from './schedule-actions'

interface ScheduleTableProps {
  schedules: ScheduleView[]
  selection?: { ids: string[]; toggle(id: string): void }
  empty?: ReactNode
}

export function ScheduleTable({ schedules, selection, empty }: ScheduleTableProps): ReactNode {
  const t = useTranslations('schedules')
  const spending = useSpending('schedule', schedules)
  const columns: Column<ScheduleView>[] = [
    { header: t('columns.name'), cell: (schedule) => <Name {...schedule} /> },
    { header: t('columns.state'), width: 'w-26', cell: ({ state }) => <ScheduleStateBadge state={state} /> },
    {
      header: t('columns.repeat'),
      width: 'w-1/5',
      hideBelow: 'lg',
      cell: (schedule) => <RepeatCell {...schedule} />,
    },
    { header: t('columns.next'), width: 'w-44', hideBelow: 'md', cell: (schedule) => <NextRun {...schedule} /> },
    {
      header: t('columns.recent'),
      width: 'w-30',
      hideBelow: 'md',
      cell: (schedule) => (
        <>
          <OutcomeStrip schedule={schedule} />
          <SpendingNote figures={spending.get(schedule.id)} />
        </>
      ),
    },
    {
      header: t('columns.actions'),
      width: 'w-30',
      control: true,
      cell: (schedule) => <ScheduleActions compact schedule={schedule} />,
    },
  ]
  if (selection) {
    columns.unshift({
      header: t('columns.select'),
      width: 'w-11',
      control: true,
      cell: ({ id, name }) => (
        <RowCheckbox
          aria-label={t('select.one', { name })}
          checked={selection.ids.includes(id)}
          onChange={() => selection.toggle(id)}
        />
      ),
    })
  }
  return <Table label={t('title')} columns={columns} rows={schedules} rowKey={({ id }) => id} empty={empty} />
}

function Name(schedule: ScheduleView): ReactNode {
  const { id, name, source, agentDisplayName, missionName, nextRunAt, trouble, pause } = schedule
  const repeat = useRepeatText(schedule)
  // The pause's own message also says what will end it.
  const problem = trouble?.code === 'paused_by_studio' ? pause?.message : trouble?.message
  return (
    <>
      <div className="flex items-center gap-2">
        <NameLink href={`/w/${useWorkspace()}/schedules/${id}`}>{name}</NameLink>
        {source === 'file' && <FromFileBadge />}
      </div>
      <CellNote>{`${agentDisplayName} · ${missionName}`}</CellNote>
      {/* Stands in for the columns that a table of middling width leaves out. */}
      <div className="@lg:@max-[60rem]:block hidden">
        <CellNote wrap>
          {repeat}
          {nextRunAt && (
            <span className="@3xl:hidden">
              {' · '}
              <Time value={nextRunAt} format="relative" />
            </span>
          )}
        </CellNote>
      </div>
      {problem ? (
        <div title={problem} className="mt-0.5 flex gap-1 text-danger text-xs">
          <TriangleAlert className="mt-0.5 size-3 shrink-0" />
          <span className="line-clamp-2 whitespace-normal">{problem}</span>
        </div>
      ) : (
        pause && <CellNote>{pause.message}</CellNote>
      )}
    </>
  )
}

function NextRun({ nextRunAt, nextSkip, state, endsAt, after }: ScheduleView): ReactNode {
  const t = useTranslations('schedules')
  if (!nextRunAt && after && state === 'active') return <span className="text-muted">{t('follows')}</span>
  if (!nextRunAt) {
    const cause = nextSkip?.note ?? (state === 'active' && endsAt && t('noSlotLeft'))
    return (
      <>
        <span className="text-muted">{t('noNextRun')}</span>
        {cause && <CellNote>{cause}</CellNote>}
      </>
    )
  }
  return (
    <>
      <Time value={nextRunAt} format="relative" />
      <CellNote>
        <Time value={nextRunAt} />
      </CellNote>
      {nextSkip?.reason === 'overlap' && <CellNote>{t('soonerIfAnswered')}</CellNote>}
    </>
  )
}
