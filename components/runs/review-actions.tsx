'use client'

import { Check, X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import type { Action } from '@/components/data/use-action'
import { useOperation } from '@/components/data/use-operation'
import { useRead } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { Button } from '@/components/ui/button'
import { FormDialog } from '@/components/ui/dialog'
import { Field } from '@/components/ui/field'
import { textOf } from '@/components/ui/form'
import { Textarea } from '@/components/ui/input'
import { Notice } from '@/components/ui/notice'
import { Skeleton } from '@/components/ui/skeleton'
import { SECOND } from '@/lib/base/time'
import type { InputOf } from '@/lib/server/runtime'
import type { RunDetail, RunView } from '@/lib/subjects/runs/schemas'
import { isFinal } from '@/lib/subjects/runs/states'
import { runName } from './figures'
import { OutdatedInput } from './outdated-input'
import { RunInput } from './run-input'

export type Verdict = 'approve' | 'reject'

interface ReviewButtonsProps {
  run: RunView
  size?: 'sm'
  onChoose(verdict: Verdict): void
}

export function ReviewButtons({ run, size, onChoose }: ReviewButtonsProps): ReactNode {
  const t = useTranslations('approvals')
  const shared = { size, disabledReason: run.blocked.review }
  return (
    <>
      <Button {...shared} icon={<X />} onClick={() => onChoose('reject')}>
        {t('reject')}
      </Button>
      <Button {...shared} variant="primary" icon={<Check />} onClick={() => onChoose('approve')}>
        {t('approve')}
      </Button>
    </>
  )
}

export interface Review {
  run: RunView
  verdict: Verdict
}

export function useReview(id: string): Record<Verdict, Action<InputOf<'approveRun'>, RunDetail>> {
  const t = useTranslations('approvals')
  const link = { href: `/w/${useWorkspace()}/runs/${id}`, label: t('seeRun') }
  const approve = useOperation('approveRun', {
    success: ({ state, message, admittedAt }) => {
      if (admittedAt) return { text: t('approved.started'), link }
      const values = { cause: message ?? '' }
      return isFinal(state)
        ? { text: t('approved.ended', values), tone: 'warning', link }
        : { text: t('approved.waits', values), tone: 'info', link }
    },
  })
  const reject = useOperation('rejectRun', { success: t('rejected') })
  return { approve, reject }
}

/** It stands apart from the buttons, so that a note being typed outlives the row that a live update takes away. */
export function ReviewDialog({ run, verdict, onClose }: Review & { onClose(): void }): ReactNode {
  const t = useTranslations('approvals')
  const review = useReview(run.id)
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={t(`${verdict}Title`)}
      description={t(`${verdict}Text`, { name: runName(run) })}
      submitLabel={t(verdict)}
      danger={verdict === 'reject'}
      action={review[verdict]}
      toInput={(form) => ({ id: run.id, note: textOf(form, 'note') })}
    >
      {verdict === 'approve' && <ApprovalWarning id={run.id} />}
      <Field label={t('note')} name="note" hint={t('noteHint')} optional>
        <Textarea />
      </Field>
    </FormDialog>
  )
}

function ApprovalWarning({ id }: { id: string }): ReactNode {
  const { data, error } = useRead('getRun', { id }, { everyMs: 3 * SECOND })
  if (!data) return error?.message ? <Notice tone="danger">{error.message}</Notice> : <Skeleton className="h-16" />
  return <ReviewFacts run={data} />
}

/** What approving would lead to, and the input that it would start. */
export function ReviewFacts({ run }: { run: RunDetail }): ReactNode {
  const { input, ifApproved } = run
  return (
    <>
      {ifApproved?.warning && (
        <Notice role="status" tone={isFinal(ifApproved.state) ? 'danger' : 'warning'}>
          {ifApproved.warning}
        </Notice>
      )}
      <OutdatedInput run={run} />
      <RunInput input={input} />
    </>
  )
}
