'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { Link, NameLink } from '@/components/ui/link'
import { RunStateBadge } from '@/components/ui/state-badge'
import { CellNote, type Column, Table } from '@/components/ui/table'
import { Time } from '@/components/ui/time'
import type { RunView } from '@/lib/subjects/runs/schemas'
import { Origin, RunCost, RunDuration, runName, Tokens } from './figures'
import { NextTry } from './next-try'

interface RunsTableProps {
  runs: RunView[]
  /** For one schedule's own page: a row is then named by its time. */
  oneSchedule?: boolean
  empty?: ReactNode
}

export function RunsTable({ runs, oneSchedule, empty }: RunsTableProps): ReactNode {
  const t = useTranslations('runs.table')
  const workspace = useWorkspace()

  const name: Column<RunView> = { header: t('run'), cell: (run) => <RunTitle run={run} /> }
  const due: Column<RunView> = {
    header: t('due'),
    width: 'w-48',
    cell: (run) => (
      <>
        {oneSchedule ? (
          <Link
            href={`/w/${workspace}/runs/${run.id}`}
            className="block w-fit py-0.5 font-medium underline-offset-2 hover:underline"
          >
            <Time value={run.dueAt} />
          </Link>
        ) : (
          <Time value={run.dueAt} />
        )}
        <Stretch run={run} />
        <RepeatedSlot run={run} />
        {(run.origin === 'manual' || run.tryNumber > 1) && (
          <CellNote>
            <Origin run={run} />
          </CellNote>
        )}
      </>
    ),
  }
  const outcome: Column<RunView> = {
    header: t('outcome'),
    cell: (run) => (
      <div className="flex @max-lg:flex-col @lg:flex-wrap @lg:items-center items-start gap-x-2 gap-y-0.5">
        <RunStateBadge state={run.state} reason={run.reason} />
        {run.message && (
          <div className="min-w-0 @lg:flex-1 @lg:basis-24 whitespace-normal text-xs">
            <span title={run.message} className="line-clamp-2 text-muted">
              {run.message}
            </span>
            <NextTry run={run} />
          </div>
        )}
      </div>
    ),
  }
  const hideBelow = oneSchedule ? 'md' : 'lg'
  const figures: Column<RunView>[] = [
    { header: t('duration'), width: 'w-24', align: 'end', hideBelow, cell: (run) => <RunDuration run={run} /> },
    { header: t('tokens'), width: 'w-24', align: 'end', hideBelow, cell: (run) => <Tokens value={run.tokens} /> },
    { header: t('cost'), width: 'w-28', align: 'end', cell: (run) => <RunCost run={run} /> },
  ]
  return (
    <Table
      label={t('label')}
      columns={[...(oneSchedule ? [due, outcome] : [name, outcome, due]), ...figures]}
      rows={runs}
      rowKey={(run) => run.id}
      empty={empty}
    />
  )
}

function Stretch({ run: { missedThrough, slotCount } }: { run: RunView }): ReactNode {
  const t = useTranslations('runs.table')
  if (!missedThrough) return null
  return <CellNote wrap>{t.rich('stretch', { count: slotCount, time: () => <Time value={missedThrough} /> })}</CellNote>
}

function RepeatedSlot({ run: { repeatedSlot } }: { run: RunView }): ReactNode {
  const t = useTranslations('recovery.try')
  return repeatedSlot && <CellNote wrap>{t.rich('forSlot', { time: () => <Time value={repeatedSlot} /> })}</CellNote>
}

export function RunTitle({ run }: { run: RunView }): ReactNode {
  return (
    <>
      <NameLink href={`/w/${useWorkspace()}/runs/${run.id}`}>{runName(run)}</NameLink>
      <CellNote>{run.scheduleName ? `${run.agentDisplayName} · ${run.missionName}` : run.missionName}</CellNote>
    </>
  )
}
