'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { runName } from '@/components/runs/figures'
import { OutcomeChart } from '@/components/runs/outcome-chart'
import { ButtonLink } from '@/components/ui/button'
import { CARD_STYLE, Section } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { Link } from '@/components/ui/link'
import { RunStateBadge } from '@/components/ui/state-badge'
import { Time } from '@/components/ui/time'
import type { Overview, RunTotals } from '@/lib/workflows/reports/schemas'

/** The period's runs over time, and the latest ones, whether or not they gave a result. */
export function Activity({
  totals,
  from,
  runs,
}: {
  totals: RunTotals
  from: string
  runs: Overview['latestRuns']
}): ReactNode {
  const t = useTranslations('overview.ran')
  const base = `/w/${useWorkspace()}/runs`
  // Totals pad a short chart with empty steps, which would say that nothing ran before the period.
  const steps = totals.steps.filter(({ at, states }) => at >= from || Object.keys(states).length > 0)
  const all = (
    <ButtonLink size="sm" variant="ghost" href={base}>
      {t('all')}
    </ButtonLink>
  )
  return (
    <Section title={t('title')} actions={all}>
      <OutcomeChart totals={{ ...totals, steps }} />
      <ul aria-label={t('latest')} className={cn(CARD_STYLE, 'divide-y overflow-hidden text-sm')}>
        {runs.map((run) => (
          <li key={run.id}>
            <Link
              href={`${base}/${run.id}`}
              className="flex items-center gap-3 px-4 py-2 -outline-offset-2 hover:bg-canvas"
            >
              <span className="min-w-0 flex-1 truncate font-medium">{runName(run)}</span>
              <RunStateBadge state={run.state} reason={run.reason} />
              <Time value={run.dueAt} format="relative" className="text-right text-muted text-xs sm:w-28" />
            </Link>
          </li>
        ))}
      </ul>
    </Section>
  )
}
