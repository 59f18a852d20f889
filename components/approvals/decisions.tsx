'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useLive } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { Section } from '@/components/ui/card'
import { NameLink } from '@/components/ui/link'
import { CellNote, type Column, Table } from '@/components/ui/table'
import { Time } from '@/components/ui/time'
import type { OutputOf } from '@/lib/server/runtime'
import type { DecisionView } from '@/lib/subjects/runs/requests/schemas'
import { DecisionBadge } from './request-kind'
import { RequestTitle } from './request-title'

export function Decisions({ initial }: { initial: OutputOf<'listDecisions'> }): ReactNode {
  const t = useTranslations()
  const workspace = useWorkspace()
  const { items } = useLive('listDecisions', {}, initial)
  if (items.length === 0) return null
  const columns: Column<DecisionView>[] = [
    {
      header: t('runs.table.run'),
      width: 'w-1/4',
      cell: ({ runId, name }) => <NameLink href={`/w/${workspace}/runs/${runId}`}>{name}</NameLink>,
    },
    { header: t('approvals.what'), cell: (decision) => <RequestTitle {...decision} /> },
    {
      header: t('approvals.lately.outcome'),
      width: 'w-56',
      cell: ({ state, answeredBy, note, delivery }) => (
        <>
          <DecisionBadge state={state} /> {answeredBy}
          {note && <CellNote>{note}</CellNote>}
          {answeredBy && delivery === 'dropped' && <CellNote wrap>{t('approvals.past.dropped')}</CellNote>}
        </>
      ),
    },
    {
      header: t('approvals.lately.when'),
      width: 'w-32',
      align: 'end',
      cell: ({ settledAt }) => <Time value={settledAt} format="relative" />,
    },
  ]
  return (
    <Section title={t('approvals.lately.title')} description={t('approvals.lately.text')}>
      <Table
        label={t('approvals.lately.title')}
        columns={columns}
        rows={items}
        rowKey={({ runId, requestId, state }) => requestId ?? `${runId} ${state}`}
      />
    </Section>
  )
}
