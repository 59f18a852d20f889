'use client'

import { CalendarClock, Check, type LucideIcon, Send, ShieldCheck, Square, User, X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { outagePath } from '@/components/status/outage-path'
import { Card } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { TextLink } from '@/components/ui/link'
import { RUN_LOOKS } from '@/components/ui/state-badge'
import { Time } from '@/components/ui/time'
import { TONE_SOFT, TONE_TEXT, type Tone } from '@/components/ui/tone'
import type { RunDetail } from '@/lib/subjects/runs/schemas'
import { shownState } from '@/lib/subjects/runs/shown-state'
import { isWaiting } from '@/lib/subjects/runs/states'

interface EventProps {
  Icon: LucideIcon
  tone?: Tone
  title: string
  at?: string | null
  children?: ReactNode
}

function Event({ Icon, tone = 'neutral', title, at, children }: EventProps): ReactNode {
  return (
    <li className="group relative flex gap-3 pb-4 last:pb-0">
      <span className="absolute top-6 bottom-0 left-3 w-px bg-line group-last:hidden" />
      <span className={cn('grid size-6 shrink-0 place-items-center rounded-full', TONE_SOFT[tone], TONE_TEXT[tone])}>
        <Icon className="size-3.5" />
      </span>
      <div className="min-w-0 flex-1 pt-0.5 text-sm">
        <div className="flex flex-wrap justify-between gap-x-4">
          <p className="min-w-0 font-medium">{title}</p>
          {at && <Time value={at} seconds className="text-muted" />}
        </div>
        <div className="text-muted">{children}</div>
      </div>
    </li>
  )
}

function OutageLink({ runId }: { runId: string }): ReactNode {
  const t = useTranslations('schedules.causes')
  return <TextLink href={`/w/${useWorkspace()}/${outagePath(runId)}`}>{t('outage')}</TextLink>
}

/** From the moment that the run fell due to where it stands now. */
export function RunStory({ run }: { run: RunDetail }): ReactNode {
  const t = useTranslations('runs.story')
  const states = useTranslations('ui.runState')
  const { review, missedThrough, expiresAt, attempts } = run
  const unanswered = run.attemptCount > (attempts.at(-1)?.number ?? 0)
  const { stoppedBy: name, stoppedAt, finishedAt } = run
  // A run that timed out can be stopped while its agent is still working on it.
  const stoppedAfterEnd = stoppedAt && finishedAt && stoppedAt > finishedAt
  const stop = name && (
    <Event Icon={Square} title={t(run.reason === 'stopped' ? 'stopped' : 'stopAsked', { name })} at={stoppedAt} />
  )
  return (
    <Card>
      <ol>
        {run.requestedBy ? (
          <Event Icon={User} title={t('asked', { name: run.requestedBy })} at={run.dueAt} />
        ) : (
          <Event Icon={CalendarClock} title={t('due')} at={run.dueAt}>
            {missedThrough &&
              t.rich('missedThrough', { count: run.slotCount, time: () => <Time value={missedThrough} /> })}
          </Event>
        )}
        {review && (
          <Event
            Icon={review.approved ? Check : X}
            title={t(review.approved ? 'approved' : 'rejected', { name: review.by })}
            at={review.at}
          >
            {review.note && <q className="whitespace-pre-wrap">{review.note}</q>}
          </Event>
        )}
        {run.admittedAt && (
          <Event Icon={ShieldCheck} title={t('ready')} at={run.admittedAt}>
            {t('readyText')}
          </Event>
        )}
        {attempts.map(({ number, at, failure, message }) => (
          <Event
            key={number}
            Icon={Send}
            tone={failure ? 'warning' : 'neutral'}
            title={t('attempt', { number })}
            at={at}
          >
            {failure ? message : t('accepted')}
          </Event>
        ))}
        {unanswered && (
          <Event Icon={Send} title={t('attempt', { number: run.attemptCount })} at={run.startedAt}>
            {t('unanswered')}
          </Event>
        )}
        {!stoppedAfterEnd && stop}
        <Event {...RUN_LOOKS[shownState(run)]} title={states(shownState(run))} at={run.finishedAt}>
          <p className="whitespace-pre-wrap">{run.message}</p>
          {run.reason === 'missed' && <OutageLink runId={run.id} />}
          {isWaiting(run.state) && expiresAt && t.rich('expires', { time: () => <Time value={expiresAt} /> })}
        </Event>
        {stoppedAfterEnd && stop}
      </ol>
    </Card>
  )
}
