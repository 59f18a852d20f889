'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Notice } from '@/components/ui/notice'
import { Time } from '@/components/ui/time'
import type { RunTotals } from '@/lib/workflows/reports/schemas'

/** Says so when a search cannot find every run yet. */
export function IndexingNotice({ indexing }: Pick<RunTotals, 'indexing'>): ReactNode {
  const t = useTranslations('runs.search')
  return indexing && <Notice role="status">{t('indexing')}</Notice>
}

/** Says so when the totals cover only the latest hits of a search. */
export function CappedNote({ capped }: Pick<RunTotals, 'capped'>): ReactNode {
  const t = useTranslations('runs.search')
  return (
    capped && (
      <p className="mb-2 text-muted text-sm">
        {t.rich('capped', { limit: capped.limit, since: () => <Time value={capped.since} /> })}
      </p>
    )
  )
}
