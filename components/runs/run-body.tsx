'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { OpenRequests } from '@/components/approvals/open-requests'
import { SettledRequests } from '@/components/approvals/settled-requests'
import { Deliveries } from '@/components/results/deliveries'
import { Badge } from '@/components/ui/badge'
import { Section } from '@/components/ui/card'
import { Notice } from '@/components/ui/notice'
import { RunStateBadge } from '@/components/ui/state-badge'
import type { Page } from '@/lib/base/paging'
import type { RunDetail, RunView } from '@/lib/subjects/runs/schemas'
import type { RunStepView } from '@/lib/subjects/runs/trace'
import { OutdatedInput } from './outdated-input'
import { RunFacts } from './run-facts'
import { promptOf, RunInput } from './run-input'
import { RunResult } from './run-result'
import { RunSteps } from './run-steps'
import { RunStory } from './run-story'
import { RunTrace } from './run-trace'

export function RunBadges({ run }: { run: RunView }): ReactNode {
  const t = useTranslations('runs.run')
  return (
    <span role="status" className="flex flex-wrap gap-1.5">
      <RunStateBadge state={run.state} reason={run.reason} />
      {run.stopping && <Badge tone="warning">{t(run.stopProblem ? 'notStopped' : 'stopping')}</Badge>}
      {run.stillRunning && <Badge tone="warning">{t('stillRunning')}</Badge>}
    </span>
  )
}

/** All that a run's page and its side panel show below their headings. */
export function RunBody({ run, initialSteps }: { run: RunDetail; initialSteps?: Page<RunStepView> }): ReactNode {
  const t = useTranslations('runs.run')
  return (
    <div className="@container flex flex-col gap-5">
      {run.stopProblem && (
        <Notice tone="warning">
          <p>{run.stopProblem}</p>
          <p>{t('askingAgain')}</p>
        </Notice>
      )}
      <div className="grid @4xl:grid-cols-[minmax(0,1fr)_24rem] items-start gap-5">
        <div className="flex min-w-0 flex-col gap-5">
          <OpenRequests run={run} />
          <RunResult run={run} />
          <Deliveries runId={run.id} />
          <SettledRequests run={run} />
          {run.model && <RunTrace run={run} initial={initialSteps} />}
          {run.cases.length > 0 && (
            <Section title={t('steps')}>
              <RunSteps run={run} />
            </Section>
          )}
          <Section title={t('story')}>
            <RunStory run={run} />
          </Section>
        </div>
        <div className="flex min-w-0 flex-col gap-5">
          <Section title={t('facts')}>
            <RunFacts run={run} />
          </Section>
          <Section title={t(promptOf(run.input) ? 'prompt' : 'input')}>
            <OutdatedInput run={run} />
            <RunInput input={run.input} />
          </Section>
        </div>
      </div>
    </div>
  )
}
