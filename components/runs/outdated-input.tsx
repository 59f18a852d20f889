import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Disclosure } from '@/components/ui/disclosure'
import { Notice } from '@/components/ui/notice'
import type { RunDetail } from '@/lib/subjects/runs/schemas'
import { isWaiting } from '@/lib/subjects/runs/states'
import { RunInput } from './run-input'

/** A run keeps the input that it was put up for approval with, whatever becomes of its schedule's. */
export function OutdatedInput({ run: { state, scheduleInput } }: { run: RunDetail }): ReactNode {
  const t = useTranslations('approvals.outdated')
  if (!scheduleInput || !isWaiting(state)) return null
  return (
    <Notice tone="warning" title={t('title')}>
      <p>{t('text')}</p>
      <Disclosure summary={t('present')} className="mt-1">
        <RunInput input={scheduleInput} />
      </Disclosure>
    </Notice>
  )
}
