'use client'

import { GitCompareArrows } from 'lucide-react'
import { useFormatter, useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useRead } from '@/components/data/use-read'
import { Button } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { Diff } from '@/components/ui/diff'
import { Field } from '@/components/ui/field'
import { Notice } from '@/components/ui/notice'
import { Select } from '@/components/ui/select'
import { Skeleton } from '@/components/ui/skeleton'
import type { ListedResult } from '@/lib/workflows/history/results'

/** `results` has two or more, newest first. */
export function CompareResults({ results }: { results: ListedResult[] }): ReactNode {
  const t = useTranslations('scheduleResults.compare')
  const trigger = (
    <Button size="sm" icon={<GitCompareArrows />}>
      {t('open')}
    </Button>
  )
  return (
    <Dialog wide title={t('title')} trigger={trigger}>
      <Comparison results={results} />
    </Dialog>
  )
}

function Comparison(props: { results: ListedResult[] }): ReactNode {
  const t = useTranslations('scheduleResults.compare')
  const format = useFormatter()
  // Held as they were on opening, so that a new result does not push a chosen one out of the list.
  const [results] = useState(props.results)
  const [chosen, setChosen] = useState({ before: results[1]?.runId ?? '', after: results[0]?.runId ?? '' })
  const before = useRead('getRun', { id: chosen.before })
  const after = useRead('getRun', { id: chosen.after })
  const error = before.error ?? after.error

  return (
    <>
      <div className="grid gap-3 sm:grid-cols-2">
        {(['before', 'after'] as const).map((side) => (
          <Field key={side} label={t(side)}>
            <Select
              value={chosen[side]}
              onChange={(runId) => setChosen({ ...chosen, [side]: runId })}
              options={results.map(({ runId, origin, dueAt }) => ({
                value: runId,
                label: t('option', {
                  origin,
                  time: format.dateTime(new Date(dueAt), {
                    dateStyle: 'medium',
                    timeStyle: 'medium',
                    hourCycle: 'h23',
                  }),
                }),
              }))}
            />
          </Field>
        ))}
      </div>
      {error && <Notice tone="danger">{error.message || t('noAnswer')}</Notice>}
      {before.data?.id === chosen.before && after.data?.id === chosen.after ? (
        <Diff label={t('differences')} before={before.data.result ?? ''} after={after.data.result ?? ''} />
      ) : (
        !error && <Skeleton className="h-32" />
      )}
    </>
  )
}
