'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useLive } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { Origin, runName } from '@/components/runs/figures'
import { promptOf, RunInput } from '@/components/runs/run-input'
import { RunTrace } from '@/components/runs/run-trace'
import { Section } from '@/components/ui/card'
import { TextLink } from '@/components/ui/link'
import { Notice } from '@/components/ui/notice'
import { PageHeader } from '@/components/ui/page-header'
import { RunStateBadge } from '@/components/ui/state-badge'
import { Time } from '@/components/ui/time'
import type { Page } from '@/lib/base/paging'
import type { RunDetail } from '@/lib/subjects/runs/schemas'
import type { RunStepView } from '@/lib/subjects/runs/trace'
import { OpenRequests } from './open-requests'
import { RunReview } from './run-review'
import { SettledRequests } from './settled-requests'

interface ApprovalPageProps {
  initial: RunDetail
  initialSteps: Page<RunStepView>
}

/** Where an alert leads: what one run waits for comes first, and what led there follows. */
export function ApprovalPage({ initial, initialSteps }: ApprovalPageProps): ReactNode {
  const t = useTranslations()
  const workspace = useWorkspace()
  const run = useLive('getRun', { id: initial.id }, initial)
  const pending = run.state === 'pending_approval'
  return (
    <div className="flex max-w-3xl flex-col gap-5">
      <PageHeader
        title={runName(run)}
        breadcrumbs={[{ href: `/w/${workspace}/approvals`, label: t('approvals.title') }]}
        badges={<RunStateBadge state={run.state} reason={run.reason} />}
        description={
          <>
            <Origin run={run} /> · <Time value={run.dueAt} /> ·{' '}
            <TextLink href={`/w/${workspace}/runs/${run.id}`}>{t('approvals.seeRun')}</TextLink>
          </>
        }
      />
      {pending ? <RunReview run={run} /> : <OpenRequests run={run} />}
      {!pending && run.requests.length === 0 && <NothingToAnswer run={run} />}
      <SettledRequests run={run} />
      {!pending && (
        <Section title={t(promptOf(run.input) ? 'runs.run.prompt' : 'runs.run.input')}>
          <RunInput input={run.input} />
        </Section>
      )}
      {run.model && <RunTrace run={run} initial={initialSteps} />}
    </div>
  )
}

function NothingToAnswer({ run: { reason, review, message } }: { run: RunDetail }): ReactNode {
  const t = useTranslations()
  return (
    <Notice
      role="status"
      tone="neutral"
      title={t(reason === 'awaiting' ? 'approvals.page.noForm' : 'approvals.page.done')}
    >
      {review && <p>{t(review.approved ? 'runs.story.approved' : 'runs.story.rejected', { name: review.by })}</p>}
      {message && <p className="wrap-anywhere">{message}</p>}
    </Notice>
  )
}
