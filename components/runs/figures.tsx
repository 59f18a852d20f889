'use client'

import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Duration } from '@/components/ui/duration'
import { Money } from '@/components/ui/money'
import { useNow } from '@/components/ui/now'
import { CellNote } from '@/components/ui/table'
import type { RunView } from '@/lib/subjects/runs/schemas'

/** Stands where there is no figure, which is not the same as zero. */
export function Blank(): ReactNode {
  return <span className="text-muted">–</span>
}

export function Tokens({ value }: { value: number | null }): ReactNode {
  const format = useFormatter()
  return value === null ? <Blank /> : <span className="tabular-nums">{format.number(Math.round(value))}</span>
}

/** Until a run has ended or used tokens that have no price, a cost may still come, so it is not called unpriced. */
export function RunCost({
  run,
}: {
  run: Pick<RunView, 'cost' | 'unpricedTokens' | 'startedAt' | 'finishedAt'>
}): ReactNode {
  const t = useTranslations('usage')
  const { cost, unpricedTokens, startedAt, finishedAt } = run
  if (cost === null && unpricedTokens === 0 && !(startedAt && finishedAt)) return <Blank />
  return (
    <>
      <Money dollars={cost} />
      {cost !== null && unpricedTokens > 0 && (
        <CellNote wrap>{t('unpricedTokens', { count: unpricedTokens })}</CellNote>
      )}
    </>
  )
}

/** Counts up while the job runs. */
export function RunDuration({ run }: { run: Pick<RunView, 'startedAt' | 'finishedAt'> }): ReactNode {
  if (!run.startedAt) return <Blank />
  if (!run.finishedAt) return <Elapsed since={run.startedAt} />
  return <Duration ms={Math.max(0, Date.parse(run.finishedAt) - Date.parse(run.startedAt))} />
}

function Elapsed({ since }: { since: string }): ReactNode {
  const seconds = Math.floor((useNow().getTime() - Date.parse(since)) / 1000)
  return <Duration ms={Math.max(0, seconds) * 1000} />
}

export function Origin({ run }: { run: Pick<RunView, 'origin' | 'requestedBy' | 'tryNumber'> }): ReactNode {
  const t = useTranslations()
  if (run.tryNumber > 1) return t('recovery.try.label', { number: run.tryNumber })
  return run.requestedBy ? t('runs.startedBy', { name: run.requestedBy }) : t(`runs.origin.${run.origin}`)
}

export function runName(run: Pick<RunView, 'scheduleName' | 'agentDisplayName'>): string {
  return run.scheduleName ?? run.agentDisplayName
}
