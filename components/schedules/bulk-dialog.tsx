'use client'

import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { perform } from '@/components/data/perform'
import { useAction } from '@/components/data/use-action'
import { useWorkspace } from '@/components/data/use-workspace'
import { FormDialog } from '@/components/ui/dialog'
import { Notice } from '@/components/ui/notice'
import { useNow } from '@/components/ui/now'
import { Skeleton } from '@/components/ui/skeleton'
import { Time } from '@/components/ui/time'
import type { Result } from '@/lib/base/result'
import type { InputOf } from '@/lib/server/runtime'
import type { BulkResult } from '@/lib/subjects/schedules/schemas'
import { PauseFields, usePauseReader } from './pause-fields'

export interface BulkRequest {
  verb: 'pause' | 'resume'
  which: InputOf<'resumeSchedules'>['which']
  except?: string[]
}

interface BulkDialogProps extends BulkRequest {
  onClose(): void
  onDone?(): void
}

/** Says what pausing or resuming would do, by a dry run of the same operation, and only then offers to do it. */
export function BulkDialog({ verb, which, except, onClose, onDone }: BulkDialogProps): ReactNode {
  const t = useTranslations('schedules.bulk')
  const workspace = useWorkspace()
  const now = useNow()
  const readPause = usePauseReader()
  // Which of the pauses already in place would be prolonged depends on the end.
  const [until, setUntil] = useState<string | null>(null)
  const { data: forecast, isError } = useQuery({
    queryKey: ['dry run', workspace, verb, which, except, until],
    queryFn: () =>
      verb === 'pause'
        ? perform(workspace, 'pauseSchedules', { which, except, until, dryRun: true })
        : perform(workspace, 'resumeSchedules', { which, except, dryRun: true }),
    placeholderData: keepPreviousData,
    gcTime: 0,
    retry: false,
    networkMode: 'always',
  })

  async function send(form: FormData): Promise<Result<BulkResult>> {
    if (verb === 'resume') return perform(workspace, 'resumeSchedules', { which, except })
    const pause = readPause(form)
    return pause.ok ? perform(workspace, 'pauseSchedules', { which, except, ...pause.value }) : pause
  }

  const action = useAction(send, { success: ({ changed }) => t(`${verb}.done`, { count: changed }) })
  const count = forecast?.ok ? forecast.value.changed : 0
  const problem = isError ? t('noAnswer') : forecast?.ok === false && forecast.error.message
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={t(`${verb}.title`)}
      submitLabel={t(`${verb}.submit`, { count })}
      disabledReason={count > 0 ? null : problem || t(forecast ? 'nothing' : 'checking')}
      action={action}
      toInput={(form) => form}
      onDone={onDone}
    >
      <div aria-live="polite">
        {problem && <Notice tone="danger">{problem}</Notice>}
        {forecast?.ok && <Forecast verb={verb} {...forecast.value} />}
        {!forecast && !problem && <Skeleton className="h-12" />}
      </div>
      {verb === 'pause' && (
        <PauseFields onEnd={(end) => setUntil(end && Date.parse(end) > now.getTime() ? end : null)} />
      )}
    </FormDialog>
  )
}

function Forecast({ verb, ...result }: BulkResult & Pick<BulkRequest, 'verb'>): ReactNode {
  const t = useTranslations('schedules.bulk')
  const { changed, alreadySo, refused, waitingRunsCancelled, runningJobs, firstRunAt } = result
  return (
    <div className="flex flex-col gap-2 text-sm">
      <p className="font-medium">{t(`${verb}.will`, { count: changed })}</p>
      <ul className="flex list-disc flex-col gap-1 pl-4 text-muted empty:hidden">
        {verb === 'pause' && changed > 0 && <li>{t('cancelled', { count: waitingRunsCancelled })}</li>}
        {verb === 'pause' && runningJobs > 0 && <li>{t('running', { count: runningJobs })}</li>}
        {verb === 'resume' && changed > 0 && <li>{t('noCatchUp')}</li>}
        {firstRunAt && <li>{t.rich('firstRun', { time: () => <Time value={firstRunAt} format="weekday" /> })}</li>}
        {alreadySo > 0 && <li>{t(`${verb}.already`, { count: alreadySo })}</li>}
      </ul>
      {refused.map(({ message, count }) => (
        <Notice key={message} tone="warning" title={t('refused', { count })}>
          {message}
        </Notice>
      ))}
    </div>
  )
}
