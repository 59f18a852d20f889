'use client'

import { ChevronLeft, ChevronRight } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useRead } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { Button, ButtonLink, type ButtonProps } from '@/components/ui/button'
import { Card } from '@/components/ui/card'
import { DateInput } from '@/components/ui/date-input'
import { Field } from '@/components/ui/field'
import { useNow } from '@/components/ui/now'
import { Skeleton } from '@/components/ui/skeleton'
import { RunStateBadge } from '@/components/ui/state-badge'
import { useDebounced } from '@/components/ui/use-debounced'
import { useUrlFilters } from '@/components/ui/use-url-filters'
import { MINUTE, SECOND } from '@/lib/base/time'
import { instantOf, localTime } from '@/lib/cron/zone'
import type { Explanation, ScheduleView } from '@/lib/subjects/schedules/schemas'
import { causeOfReason } from './causes'
import { CauseButton } from './schedule-notices'

/** The latest slot that has come, or the first while none has. */
function useLatestSlot({ id }: ScheduleView, enabled: boolean): string | undefined {
  const thisMinute = new Date(Math.floor(useNow().getTime() / MINUTE) * MINUTE).toISOString()
  const { data } = useRead('explainSchedule', { id, at: thisMinute }, { enabled })
  if (!data) return undefined
  return data.isSlot ? data.at : (data.previousSlot ?? data.nextSlot ?? data.at)
}

/** Explains the instant in the address's `at`, or else the latest slot. */
export function WhatHappened({ schedule }: { schedule: ScheduleView }): ReactNode {
  const t = useTranslations('schedules.explain')
  const { id, timezone } = schedule
  const { params, set } = useUrlFilters()
  const latest = useLatestSlot(schedule, !params.has('at'))
  const at = params.get('at') ?? latest
  const { data, error } = useRead(
    'explainSchedule',
    { id, at: at ?? '' },
    { enabled: at !== undefined, everyMs: 3 * SECOND },
  )

  const ask = useDebounced((wallTime: string) => {
    const instant = instantOf(wallTime, timezone).toJSON()
    if (instant) set({ at: instant })
  })
  const shown = data ? localTime(new Date(data.at), timezone) : ''

  const step = (slot?: string | null): ButtonProps => ({
    disabledReason: slot ? null : t('noSlot'),
    onClick: () => set({ at: slot }),
  })
  return (
    <Card className="flex flex-col gap-3">
      <div className="flex flex-wrap items-end gap-2">
        <Field label={t('at', { zone: timezone.replaceAll('_', ' ') })} className="flex-1 sm:flex-none">
          <DateInput type="dateTime" className="sm:w-60" value={shown} onChange={ask} />
        </Field>
        <Button icon={<ChevronLeft />} aria-label={t('previous')} {...step(data?.previousSlot)} />
        <Button icon={<ChevronRight />} aria-label={t('next')} {...step(data?.nextSlot)} />
        {params.has('at') && (
          <Button variant="ghost" onClick={() => set({ at: null })}>
            {t('latest')}
          </Button>
        )}
      </div>
      <div aria-live="polite" className="border-t pt-3">
        {error?.failure ? (
          <p className="text-danger text-sm">{error.message}</p>
        ) : data ? (
          <Answer schedule={schedule} {...data} />
        ) : (
          <Skeleton className="h-5.5" />
        )}
      </div>
    </Card>
  )
}

function Answer({ schedule, ...answer }: Explanation & { schedule: ScheduleView }): ReactNode {
  const t = useTranslations('schedules.explain')
  const runs = `/w/${useWorkspace()}/runs`
  return (
    <div className="flex flex-col gap-1.5">
      <p>
        {answer.runState && <RunStateBadge state={answer.runState} reason={answer.reason} />} {answer.message}
      </p>
      <div className="mt-1 flex flex-wrap gap-2 empty:hidden">
        {answer.causeRunId && (
          <ButtonLink size="sm" href={`${runs}/${answer.causeRunId}`}>
            {t('openCause')}
          </ButtonLink>
        )}
        <CauseButton schedule={schedule} cause={causeOfReason(answer.reason)} runId={answer.runId} />
        {answer.runId && (
          <ButtonLink size="sm" href={`${runs}/${answer.runId}`}>
            {t('openRun')}
          </ButtonLink>
        )}
      </div>
    </div>
  )
}
