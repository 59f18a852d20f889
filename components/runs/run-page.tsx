'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useState } from 'react'
import { OpenRequests } from '@/components/approvals/open-requests'
import { SettledRequests } from '@/components/approvals/settled-requests'
import { useLive } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { Deliveries } from '@/components/results/deliveries'
import { Badge } from '@/components/ui/badge'
import { Section } from '@/components/ui/card'
import { Notice } from '@/components/ui/notice'
import { PageHeader } from '@/components/ui/page-header'
import { RunStateBadge } from '@/components/ui/state-badge'
import { Time } from '@/components/ui/time'
import type { Page } from '@/lib/base/paging'
import { SECOND } from '@/lib/base/time'
import type { RunDetail } from '@/lib/subjects/runs/schemas'
import { isUnderWay } from '@/lib/subjects/runs/states'
import type { RunStepView } from '@/lib/subjects/runs/trace'
import { runName } from './figures'
import { OutdatedInput } from './outdated-input'
import { RunActions } from './run-actions'
import { RunFacts } from './run-facts'
import { promptOf, RunInput } from './run-input'
import { RunResult } from './run-result'
import { RunSteps } from './run-steps'
import { RunStory } from './run-story'
import { RunTrace } from './run-trace'

/** While a model may be writing, the run is read more often than other pages are. */
const DRAFT_EVERY_MS = SECOND

interface RunPageProps {
  initial: RunDetail
  initialSteps: Page<RunStepView>
}

export function RunPage({ initial, initialSteps }: RunPageProps): ReactNode {
  const t = useTranslations('runs')
  const workspace = useWorkspace()
  const [writing, setWriting] = useState(false)
  const run = useLive('getRun', { id: initial.id }, initial, writing ? DRAFT_EVERY_MS : undefined)
  const mayWrite = run.model !== null && isUnderWay(run.state) && run.requests.length === 0
  useEffect(() => setWriting(mayWrite), [mayWrite])
  return (
    <>
      <PageHeader
        title={runName(run)}
        breadcrumbs={[{ href: `/w/${workspace}/runs`, label: t('title') }]}
        badges={
          <span role="status" className="flex flex-wrap gap-1.5">
            <RunStateBadge state={run.state} reason={run.reason} />
            {run.stopping && <Badge tone="warning">{t(run.stopProblem ? 'run.notStopped' : 'run.stopping')}</Badge>}
            {run.stillRunning && <Badge tone="warning">{t('run.stillRunning')}</Badge>}
          </span>
        }
        description={<Time value={run.dueAt} format="full" />}
        actions={<RunActions run={run} />}
      />
      {run.stopProblem && (
        <Notice tone="warning">
          <p>{run.stopProblem}</p>
          <p>{t('run.askingAgain')}</p>
        </Notice>
      )}
      <div className="grid items-start gap-5 xl:grid-cols-[minmax(0,1fr)_24rem]">
        <div className="flex min-w-0 flex-col gap-5">
          <OpenRequests run={run} />
          <RunResult run={run} />
          <Deliveries runId={run.id} />
          <SettledRequests run={run} />
          {run.model && <RunTrace run={run} initial={initialSteps} />}
          {run.cases.length > 0 && (
            <Section title={t('run.steps')}>
              <RunSteps run={run} />
            </Section>
          )}
          <Section title={t('run.story')}>
            <RunStory run={run} />
          </Section>
        </div>
        <div className="flex min-w-0 flex-col gap-5">
          <Section title={t('run.facts')}>
            <RunFacts run={run} />
          </Section>
          <Section title={t(promptOf(run.input) ? 'run.prompt' : 'run.input')}>
            <OutdatedInput run={run} />
            <RunInput input={run.input} />
          </Section>
        </div>
      </div>
    </>
  )
}
