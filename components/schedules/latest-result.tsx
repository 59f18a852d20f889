'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useLive, useRead } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { ButtonLink } from '@/components/ui/button'
import { Card, Section } from '@/components/ui/card'
import { Markdown } from '@/components/ui/markdown'
import { Skeleton } from '@/components/ui/skeleton'
import { Time } from '@/components/ui/time'
import type { InputOf, OutputOf } from '@/lib/server/runtime'
import type { RunDetail, RunView } from '@/lib/subjects/runs/schemas'
import { CompareResults } from './compare-results'

export interface ResultsProps {
  query: InputOf<'listResults'>
  results: OutputOf<'listResults'>
  /** The run of the first of `results`. */
  latestRun?: RunDetail
}

export function LatestResult({ query, runs, ...initial }: ResultsProps & { runs: RunView[] }): ReactNode {
  const t = useTranslations('scheduleResults')
  const workspace = useWorkspace()
  const results = useLive('listResults', query, initial.results).items
  const id = results[0]?.runId ?? ''
  // Only the short list is read again and again. A result never changes, so its text is read once.
  const isInitial = id === initial.latestRun?.id
  const { data, error } = useRead('getRun', { id }, { enabled: id !== '' && !isInitial })
  const run = isInitial ? initial.latestRun : (data ?? initial.latestRun)

  if (!id || !run) {
    return (
      <Section title={t('latest')}>
        {id && !error ? (
          <Skeleton className="h-24" />
        ) : (
          <Card className="text-muted text-sm">{error?.message ?? t('none')}</Card>
        )}
      </Section>
    )
  }
  const quietRun = runs.find(({ nothingNew, dueAt }) => nothingNew && dueAt > run.dueAt)
  return (
    <Section
      title={t('latest')}
      description={
        <>
          <Time value={run.dueAt} format="weekday" />
          {quietRun && <> · {t.rich('nothingNewAt', { time: () => <Time value={quietRun.dueAt} /> })}</>}
        </>
      }
      actions={
        <>
          {results.length > 1 && <CompareResults results={results} />}
          <ButtonLink size="sm" href={`/w/${workspace}/runs/${run.id}`}>
            {t('openRun')}
          </ButtonLink>
        </>
      }
    >
      <Card tabIndex={0} className="max-h-[40rem] overflow-y-auto">
        <Markdown text={run.result ?? ''} />
      </Card>
    </Section>
  )
}
