'use client'

import { Hand } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useLive } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { Blank, Origin } from '@/components/runs/figures'
import { type Review, ReviewButtons, ReviewDialog } from '@/components/runs/review-actions'
import { RunTitle } from '@/components/runs/runs-table'
import { ButtonLink } from '@/components/ui/button'
import { EmptyState } from '@/components/ui/empty-state'
import { Pager } from '@/components/ui/pager'
import { CellNote, type Column, Table } from '@/components/ui/table'
import { Time } from '@/components/ui/time'
import type { InputOf, OutputOf } from '@/lib/server/runtime'
import type { RequestSummary } from '@/lib/subjects/runs/requests/schemas'
import type { RunView } from '@/lib/subjects/runs/schemas'
import { RequestTitle } from './request-title'

interface ApprovalsInboxProps {
  input: InputOf<'listRuns'>
  initial: OutputOf<'listRuns'>
}

/** One thing to settle: a request, or else the run itself. */
interface Row {
  run: RunView
  request?: RequestSummary
}

export function ApprovalsInbox({ input, initial }: ApprovalsInboxProps): ReactNode {
  const t = useTranslations()
  const [review, setReview] = useState<Review>()
  const { items, nextCursor } = useLive('listRuns', input, initial)
  const workspace = useWorkspace()
  const rows = items.flatMap((run): Row[] =>
    run.requests.length > 0 ? run.requests.map((request) => ({ run, request })) : [{ run }],
  )
  const columns: Column<Row>[] = [
    { header: t('runs.table.run'), width: 'w-1/4', cell: ({ run }) => <RunTitle run={run} /> },
    {
      header: t('approvals.what'),
      cell: ({ run, request }) => <RequestTitle kind={run.state === 'pending_approval' ? 'run' : 'job'} {...request} />,
    },
    {
      header: t('approvals.asked'),
      width: 'w-40',
      hideBelow: 'lg',
      cell: ({ run, request }) => (
        <>
          <Time value={request?.createdAt ?? run.dueAt} />
          <CellNote>
            <Origin run={run} />
          </CellNote>
        </>
      ),
    },
    {
      header: t('approvals.expires'),
      width: 'w-32',
      cell: ({ run, request }) => {
        const { expiresAt } = request ?? run
        return expiresAt ? <Time value={expiresAt} format="relative" /> : <Blank />
      },
    },
    {
      header: t('ui.actions'),
      width: 'w-52',
      align: 'end',
      cell: ({ run, request }) => (
        <div className="flex @lg:justify-end gap-2">
          {run.state === 'pending_approval' ? (
            <ReviewButtons run={run} size="sm" onChoose={(verdict) => setReview({ run, verdict })} />
          ) : (
            <ButtonLink size="sm" href={`/w/${workspace}/${request ? 'approvals' : 'runs'}/${run.id}`}>
              {t(request ? 'approvals.open' : 'approvals.seeRun')}
            </ButtonLink>
          )}
        </div>
      ),
    },
  ]
  return (
    <>
      <Table
        label={t('approvals.title')}
        columns={columns}
        rows={rows}
        rowKey={({ run, request }) => (request ?? run).id}
        empty={
          <EmptyState icon={<Hand />} title={t('approvals.empty.title')}>
            {t('approvals.empty.text')}
          </EmptyState>
        }
      />
      <Pager nextCursor={nextCursor} />
      {review && <ReviewDialog {...review} onClose={() => setReview(undefined)} />}
    </>
  )
}
