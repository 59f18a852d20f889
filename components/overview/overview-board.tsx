'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useLive } from '@/components/data/use-read'
import { NewScheduleButton } from '@/components/schedules/new-schedule-button'
import { PageHeader } from '@/components/ui/page-header'
import { SECOND } from '@/lib/base/time'
import type { OverviewPeriod } from '@/lib/workflows/reports/overview-periods'
import type { Overview } from '@/lib/workflows/reports/schemas'
import { Activity } from './activity'
import { ComingUp } from './coming-up'
import { Cost } from './cost'
import { FirstSteps } from './first-steps'
import { LatestResults } from './latest-results'
import { Lead } from './lead'
import { Needs } from './needs'
import { PeriodChoice } from './period-choice'
import { useRecordVisit } from './use-record-visit'

const EVERY_MS = 5 * SECOND

interface OverviewBoardProps {
  input: { timezone: string; period: OverviewPeriod }
  initial: Overview
}

export function OverviewBoard({ input, initial }: OverviewBoardProps): ReactNode {
  const t = useTranslations('overview')
  const overview = useLive('getOverview', input, initial, EVERY_MS)
  const {
    firstStep,
    schedules,
    period,
    needs,
    lastDay: totals,
    latestResults,
    latestRuns,
    next,
    tokensToday,
  } = overview
  const hasWork = !firstStep || latestRuns.length > 0
  useRecordVisit()
  return (
    <>
      <PageHeader
        title={t('title')}
        description={!firstStep && t('summary', schedules)}
        actions={
          <>
            {hasWork && <PeriodChoice chosen={input.period} />}
            {!firstStep && <NewScheduleButton label={t('newSchedule')} />}
          </>
        }
      />
      {firstStep && <FirstSteps step={firstStep} />}
      {hasWork && (
        <>
          <Lead {...overview} />
          <div className="grid items-start gap-x-8 gap-y-7 xl:grid-cols-[minmax(0,1fr)_22rem] xl:grid-rows-[auto_1fr]">
            <LatestResults results={latestResults} from={period.from} />
            <div className="flex min-w-0 flex-col gap-7 xl:row-span-2">
              {needs.length > 0 && <Needs needs={needs} />}
              <Cost totals={totals} today={tokensToday} />
              <ComingUp next={next} />
            </div>
            {latestRuns.length > 0 && <Activity totals={totals} from={period.from} runs={latestRuns} />}
          </div>
        </>
      )}
    </>
  )
}
