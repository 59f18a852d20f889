'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { ButtonLink } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'
import { Time } from '@/components/ui/time'
import type { ScheduleView } from '@/lib/subjects/schedules/schemas'
import { type Cause, causeOfReason, pathOf } from './causes'

/** Why the schedule is not simply running, and where to put that right. */
export function ScheduleNotices({ schedule }: { schedule: ScheduleView }): ReactNode {
  const t = useTranslations('schedules.notices')
  const { pause, pauseReason, trouble, blocked, state, endsAt, timezone, nextRunAt, nextSkip } = schedule
  const isWaiting = schedule.recentRuns.some(({ reason }) => reason === 'awaiting')
  return (
    <>
      {pause && (
        <Notice
          tone="warning"
          title={pause.message}
          action={<CauseButton schedule={schedule} cause={causeOfReason(pauseReason)} />}
        >
          {pause.at && t.rich('since', { time: () => <Time value={pause.at as string} /> })} {blocked.resume}
        </Notice>
      )}
      {trouble && trouble.code !== 'paused_by_studio' && (
        <Notice tone="danger" action={<CauseButton schedule={schedule} cause={causeOfTrouble(trouble)} />}>
          {trouble.message}
        </Notice>
      )}
      {isWaiting && nextSkip?.reason !== 'overlap' && (
        <Notice tone="warning" action={<CauseButton schedule={schedule} cause="approvals" />}>
          {t('waiting')}
        </Notice>
      )}
      {/* A day off is no news, unless it leaves no run at all. */}
      {nextSkip && (nextSkip.reason !== 'excluded' || !nextRunAt) && (
        <Notice tone="warning" action={<CauseButton schedule={schedule} cause={causeOfSkip(nextSkip.reason)} />}>
          {t.rich('nextSlot', { time: () => <Time value={nextSkip.at} zone={timezone} /> })} {nextSkip.message}
        </Notice>
      )}
      {state === 'active' && !nextRunAt && !nextSkip && !schedule.after && endsAt && (
        <Notice tone="neutral">{t.rich('noSlotLeft', { time: () => <Time value={endsAt} zone={timezone} /> })}</Notice>
      )}
      {state === 'ended' && (
        <Notice tone="neutral">
          {endsAt ? t.rich('endedOn', { time: () => <Time value={endsAt} zone={timezone} /> }) : t('ended')}
        </Notice>
      )}
    </>
  )
}

/** An overlap is foreseen only behind a run that waits for a person. */
function causeOfSkip(reason: string): Cause | undefined {
  return reason === 'overlap' ? 'approvals' : causeOfReason(reason)
}

function causeOfTrouble({ code, reason }: NonNullable<ScheduleView['trouble']>): Cause | undefined {
  if (code === 'input_rejected') return 'editor'
  if (code === 'upstream') return undefined
  return code === 'failing' ? 'failures' : causeOfReason(reason)
}

export function CauseButton({
  schedule,
  cause,
  runId,
}: {
  schedule: ScheduleView
  cause?: Cause
  runId?: string | null
}): ReactNode {
  const t = useTranslations('schedules.causes')
  const workspace = useWorkspace()
  if (!cause) return null
  return (
    <ButtonLink
      size="sm"
      href={`/w/${workspace}/${pathOf(cause, schedule, runId)}`}
      disabledReason={cause === 'editor' ? schedule.blocked.edit : undefined}
    >
      {t(cause)}
    </ButtonLink>
  )
}
