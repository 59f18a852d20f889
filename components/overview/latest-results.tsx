'use client'

import { partition } from 'es-toolkit'
import { FileText } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { CARD_STYLE, Section } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { EmptyState } from '@/components/ui/empty-state'
import { Link } from '@/components/ui/link'
import { Time } from '@/components/ui/time'
import type { Overview } from '@/lib/workflows/reports/schemas'

type Results = Overview['latestResults']

/** Those from before the period stay below the others, so that a quiet hour does not leave the page empty. */
export function LatestResults({ results, from }: { results: Results; from: string }): ReactNode {
  const t = useTranslations('overview.results')
  const [fresh, earlier] = partition(results, ({ finishedAt }) => finishedAt >= from)
  return (
    <Section title={t('title')}>
      {results.length === 0 && (
        <EmptyState icon={<FileText />} title={t('none')}>
          {t('noneText')}
        </EmptyState>
      )}
      {fresh.length > 0 && <ResultList results={fresh} />}
      {earlier.length > 0 && (
        <>
          <h3 className="font-medium text-muted text-sm">{t(fresh.length > 0 ? 'earlier' : 'onlyEarlier')}</h3>
          <ResultList results={earlier} />
        </>
      )}
    </Section>
  )
}

function ResultList({ results }: { results: Results }): ReactNode {
  const base = `/w/${useWorkspace()}`
  return (
    <ul className={cn(CARD_STYLE, 'divide-y overflow-hidden')}>
      {results.map(({ runId, name, agentDisplayName, finishedAt, heading, text }) => (
        <li key={runId}>
          <Link href={`${base}/runs/${runId}`} className="block px-4 py-3.5 -outline-offset-2 hover:bg-canvas">
            <span className="flex items-baseline gap-2">
              <span className="truncate font-semibold">{name}</span>
              {agentDisplayName !== name && (
                <span className="min-w-0 flex-1 truncate text-muted text-sm max-sm:hidden">{agentDisplayName}</span>
              )}
              <Time value={finishedAt} format="relative" className="ml-auto text-muted text-xs" />
            </span>
            <span dir="auto" className="mt-1 line-clamp-3 text-muted sm:line-clamp-2">
              {heading && heading !== name && <span className="mr-1.5 font-medium text-ink">{heading} </span>}
              {text}
            </span>
          </Link>
        </li>
      ))}
    </ul>
  )
}
