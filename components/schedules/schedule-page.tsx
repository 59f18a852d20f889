'use client'

import { pick } from 'es-toolkit'
import { History } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { AuditList } from '@/components/audit/audit-list'
import { useLive, useRead } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { NextRuns } from '@/components/editor/preview-card'
import { BackfillButton } from '@/components/recovery/backfill-button'
import { BackfillNotices } from '@/components/recovery/backfill-notices'
import { RunInput } from '@/components/runs/run-input'
import { RunsTable } from '@/components/runs/runs-table'
import { ButtonLink } from '@/components/ui/button'
import { Card, Section } from '@/components/ui/card'
import { EmptyState } from '@/components/ui/empty-state'
import { PageHeader } from '@/components/ui/page-header'
import { Pager } from '@/components/ui/pager'
import { Skeleton } from '@/components/ui/skeleton'
import { ScheduleStateBadge } from '@/components/ui/state-badge'
import { Time, zoneLabel } from '@/components/ui/time'
import { SpendingSection } from '@/components/usage/spending-section'
import { MINUTE } from '@/lib/base/time'
import type { InputOf, OutputOf } from '@/lib/server/runtime'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'
import { TIMING_FIELDS } from '@/lib/timing/timing'
import { FromFileBadge } from './from-file-badge'
import { LatestResult, type ResultsProps } from './latest-result'
import { ScheduleActions } from './schedule-actions'
import { ScheduleCharts } from './schedule-charts'
import { ScheduleNotices } from './schedule-notices'
import { ScheduleTerms } from './schedule-terms'
import { WhatHappened } from './what-happened'

const LISTED_RUNS = 8

interface SchedulePageProps {
  schedule: ScheduleView
  runsQuery: InputOf<'listRuns'>
  runs: OutputOf<'listRuns'>
  results: ResultsProps
  changes: OutputOf<'listAudit'>
  month: OutputOf<'getMonthSpending'>
}

export function SchedulePage({ runsQuery, results, changes, month, ...initial }: SchedulePageProps): ReactNode {
  const t = useTranslations('schedules')
  const base = `/w/${useWorkspace()}`
  const schedule = useLive('getSchedule', { id: initial.schedule.id }, initial.schedule)
  const runs = useLive('listRuns', runsQuery, initial.runs).items
  const { id, nextRunAt, timezone } = schedule
  return (
    <>
      <PageHeader
        title={schedule.name}
        breadcrumbs={[{ href: `${base}/schedules`, label: t('title') }]}
        badges={
          <>
            <ScheduleStateBadge state={schedule.state} />
            {schedule.source === 'file' && <FromFileBadge />}
          </>
        }
        description={`${schedule.description} · ${zoneLabel(timezone)}`}
        actions={<ScheduleActions schedule={schedule} />}
      />
      <ScheduleNotices schedule={schedule} />
      <BackfillNotices scheduleId={id} />
      <div className="grid items-start gap-6 xl:grid-cols-[minmax(0,1fr)_21rem]">
        <div className="flex min-w-0 flex-col gap-6">
          <LatestResult {...results} runs={runs} />
          <Task schedule={schedule} />
          <Section
            title={t('sections.runs')}
            actions={
              <>
                <BackfillButton size="sm" scheduleId={id} />
                {runs.length > 0 && (
                  <ButtonLink size="sm" href={`${base}/runs?scheduleId=${id}`}>
                    {t('sections.allRuns')}
                  </ButtonLink>
                )}
              </>
            }
          >
            <RunsTable
              oneSchedule
              runs={runs.slice(0, LISTED_RUNS)}
              empty={
                <EmptyState icon={<History />} title={t('empty.noRun.title')}>
                  {nextRunAt
                    ? t.rich('empty.noRun.first', { time: () => <Time value={nextRunAt} format="weekday" /> })
                    : t(schedule.after && schedule.state === 'active' ? 'empty.noRun.follows' : 'empty.noRun.none')}
                </EmptyState>
              }
            />
          </Section>
          <Section title={t('explain.title')}>
            <WhatHappened schedule={schedule} />
          </Section>
        </div>
        <div className="flex min-w-0 flex-col gap-6">
          {nextRunAt && (
            <Section title={t('sections.next')}>
              <Coming schedule={schedule} />
            </Section>
          )}
          <SpendingSection
            of={{ scheduleId: id }}
            initial={month}
            usageQuery={{ missionId: schedule.missionId, by: 'schedule' }}
          />
          <Section title={t('terms.title')}>
            <ScheduleTerms schedule={schedule} />
          </Section>
        </div>
      </div>
      <ScheduleCharts runs={runs} />
      <Section id="changes" title={t('sections.changes')}>
        <AuditList oneSubject entries={changes.items} />
        <Pager nextCursor={changes.nextCursor} />
      </Section>
    </>
  )
}

function Task({ schedule }: { schedule: ScheduleView }): ReactNode {
  const t = useTranslations('scheduleResults')
  return (
    <Section title={t('task')} description={schedule.includePreviousResult && t('includesPrevious')}>
      <div className="max-h-64 overflow-y-auto">
        <RunInput input={schedule.input} />
      </div>
    </Section>
  )
}

function Coming({ schedule }: { schedule: ScheduleView }): ReactNode {
  const query = {
    ...pick(schedule, [...TIMING_FIELDS, 'calendarIds']),
    scheduleId: schedule.id,
  }
  const { data, error } = useRead('previewSchedule', query, { everyMs: MINUTE / 6 })
  if (!data && !error) return <Skeleton className="h-44" />
  return <Card className="pt-2.5 text-sm">{data ? <NextRuns preview={data} /> : error?.message}</Card>
}
