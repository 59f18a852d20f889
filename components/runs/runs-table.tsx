'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Link, NameLink } from '@/components/ui/link'
import { CellNote, type Column, Table } from '@/components/ui/table'
import { Time } from '@/components/ui/time'
import type { RunView } from '@/lib/subjects/runs/schemas'
import { Origin, RunCost, RunDuration, runName, Tokens } from './figures'
import { useRunLink } from './run-link'
import { RunOutcome } from './run-outcome'

interface RunsTableProps {
  runs: RunView[]
  /** For one schedule's own page: a row is then named by its time. */
  oneSchedule?: boolean
  /** The run that is open in the side panel. */
  shownId?: string | null
  empty?: ReactNode
}

export function RunsTable({ runs, oneSchedule, shownId, empty }: RunsTableProps): ReactNode {
  const t = useTranslations('runs.table')
  const linkTo = useRunLink()

  const name: Column<RunView> = {
    header: t('run'),
    width: 'w-[24%]',
    cell: (run) => <RunTitle run={run} shown={run.id === shownId} />,
  }
  const due: Column<RunView> = {
    header: t('due'),
    width: 'w-44',
    cell: (run) => (
      <>
        {oneSchedule ? (
          <Link {...linkTo(run.id)} className="block w-fit py-0.5 font-medium underline-offset-2 hover:underline">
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
  const outcome: Column<RunView> = { header: t('outcome'), cell: (run) => <RunOutcome run={run} /> }
  const hideBelow = oneSchedule ? 'md' : 'lg'
  const figures: Column<RunView>[] = [
    { header: t('duration'), width: 'w-24', align: 'end', hideBelow, cell: (run) => <RunDuration run={run} /> },
    { header: t('tokens'), width: 'w-24', align: 'end', hideBelow, cell: (run) => <Tokens value={run.tokens} /> },
    { header: t('cost'), width: 'w-28', align: 'end', cell: (run) => <RunCost run={run} /> },
  ]
  return (
    <Table
      label={t('label')}
      columns={[
        ...(oneSchedule ? [due, outcome] : [name, outcome, due]),
        ...figures.map((column) => ({ ...column, hideStacked: true })),
      ]}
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

export function RunTitle({ run, shown }: { run: RunView; shown?: boolean }): ReactNode {
  const linkTo = useRunLink()
  return (
    <>
      <NameLink {...linkTo(run.id)} data-run={run.id} aria-current={shown || undefined}>
        {runName(run)}
      </NameLink>
      <CellNote>{run.scheduleName ? `${run.agentDisplayName} · ${run.missionName}` : run.missionName}</CellNote>
    </>
  )
}
