'use client'

import { Bot, CalendarClock, Plus } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useLive } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { useViewer } from '@/components/frame/viewer'
import { NewAgentButton } from '@/components/new-agent/new-agent-button'
import { RunsTable } from '@/components/runs/runs-table'
import { Totals } from '@/components/runs/totals'
import { ButtonLink } from '@/components/ui/button'
import { Section } from '@/components/ui/card'
import { EmptyState } from '@/components/ui/empty-state'
import { PageHeader } from '@/components/ui/page-header'
import { isReadOnly } from '@/lib/base/read-only'
import { SECOND } from '@/lib/base/time'
import type { InputOf } from '@/lib/server/runtime'
import type { Overview } from '@/lib/workflows/reports/schemas'
import { Needs } from './needs'
import { ComingUp, TokensToday } from './side-lists'

const EVERY_MS = 5 * SECOND

export function OverviewBoard({ input, initial }: { input: InputOf<'getOverview'>; initial: Overview }): ReactNode {
  const t = useTranslations('overview')
  const base = `/w/${useWorkspace()}`
  const readOnly = isReadOnly(useViewer().role) ? t('readOnly') : null
  const { firstStep, schedules, needs, lastDay, latestRuns, next, tokensToday } = useLive(
    'getOverview',
    input,
    initial,
    EVERY_MS,
  )
  const newSchedule = (
    <ButtonLink variant="primary" icon={<Plus />} href={`${base}/schedules/new`} disabledReason={readOnly}>
      {t('newSchedule')}
    </ButtonLink>
  )
  const addAgent = (
    <>
      <NewAgentButton />
      <ButtonLink href={`${base}/agents`}>
        {t(firstStep === 'noAgent' ? 'start.noAgent.action' : 'start.noSchedulable.action')}
      </ButtonLink>
    </>
  )
  return (
    <>
      <PageHeader
        title={t('title')}
        description={!firstStep && t('summary', schedules)}
        actions={!firstStep && newSchedule}
      />
      {firstStep && (
        <EmptyState
          icon={firstStep === 'noSchedule' ? <CalendarClock /> : <Bot />}
          title={t(`start.${firstStep}.title`)}
          action={firstStep === 'noSchedule' ? newSchedule : addAgent}
        >
          {t(`start.${firstStep}.text`)}
        </EmptyState>
      )}
      {(!firstStep || needs.length > 0) && <Needs needs={needs} />}
      {(!firstStep || latestRuns.length > 0) && (
        <div className="grid items-start gap-5 xl:grid-cols-[minmax(0,1fr)_21rem] xl:grid-rows-[auto_1fr]">
          <Section title={t('ran.title')}>
            <Totals totals={lastDay} />
          </Section>
          <div className="flex min-w-0 flex-col gap-5 xl:row-span-2">
            <ComingUp next={next} />
            <TokensToday {...tokensToday} />
          </div>
          {latestRuns.length > 0 && (
            <Section
              title={t('ran.latest')}
              actions={
                <ButtonLink size="sm" variant="ghost" href={`${base}/runs`}>
                  {t('ran.all')}
                </ButtonLink>
              }
            >
              <RunsTable runs={latestRuns} />
            </Section>
          )}
        </div>
      )}
    </>
  )
}
