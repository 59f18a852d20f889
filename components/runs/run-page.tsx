'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { PageHeader } from '@/components/ui/page-header'
import { Time } from '@/components/ui/time'
import type { Page } from '@/lib/base/paging'
import type { RunDetail } from '@/lib/subjects/runs/schemas'
import type { RunStepView } from '@/lib/subjects/runs/trace'
import { runName } from './figures'
import { RunActions } from './run-actions'
import { RunBadges, RunBody } from './run-body'
import { useLiveRun } from './use-live-run'

interface RunPageProps {
  initial: RunDetail
  initialSteps: Page<RunStepView>
}

export function RunPage({ initial, initialSteps }: RunPageProps): ReactNode {
  const t = useTranslations('runs')
  const workspace = useWorkspace()
  const { run = initial } = useLiveRun(initial.id, initial)
  return (
    <>
      <PageHeader
        title={runName(run)}
        breadcrumbs={[{ href: `/w/${workspace}/runs`, label: t('title') }]}
        badges={<RunBadges run={run} />}
        description={<Time value={run.dueAt} format="full" />}
        actions={<RunActions run={run} />}
      />
      <RunBody run={run} initialSteps={initialSteps} />
    </>
  )
}
