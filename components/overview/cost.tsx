'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { ButtonLink } from '@/components/ui/button'
import { Card, Section } from '@/components/ui/card'
import { NameLink } from '@/components/ui/link'
import { Meter } from '@/components/ui/meter'
import { Money } from '@/components/ui/money'
import { Time } from '@/components/ui/time'
import type { Overview, RunTotals } from '@/lib/workflows/reports/schemas'

const BUDGETS_SHOWN = 3

export function Cost({ totals, today }: { totals: RunTotals; today: Overview['tokensToday'] }): ReactNode {
  const t = useTranslations('overview.cost')
  const { cost, unpricedRuns, tokens, unmeteredRuns } = totals
  const usage = (
    <ButtonLink size="sm" variant="ghost" href={`/w/${useWorkspace()}/usage`}>
      {t('usage')}
    </ButtonLink>
  )
  return (
    <Section title={t('title')} actions={usage}>
      <Card className="flex flex-col gap-1 text-sm">
        <p className="font-semibold text-2xl tracking-tight">
          <Money dollars={unpricedRuns > 0 ? cost : (cost ?? 0)} />
        </p>
        <p className="text-muted empty:hidden">
          {unpricedRuns > 0 && `${t(cost === null ? 'allUnpriced' : 'unpriced', { count: unpricedRuns })} `}
          {tokens !== null && t('tokens', { tokens: Math.round(tokens), unmetered: unmeteredRuns })}
        </p>
        {today.agents.length > 0 && <TokensToday {...today} />}
      </Card>
    </Section>
  )
}

function TokensToday({ total, resetsAt, agents }: Overview['tokensToday']): ReactNode {
  const t = useTranslations('overview.tokens')
  const base = `/w/${useWorkspace()}`
  return (
    <section aria-label={t('title')} className="mt-2.5 flex flex-col gap-2 border-t pt-3">
      <h3 className="font-medium text-muted text-xs">{t('title')}</h3>
      {agents.slice(0, BUDGETS_SHOWN).map(({ name, displayName, used, budget, near, spent }) => (
        <div key={name}>
          <div className="flex items-baseline justify-between gap-3">
            <NameLink href={`${base}/agents/${encodeURIComponent(name)}`}>{displayName}</NameLink>
            <span className="shrink-0 text-muted text-xs tabular-nums">{t('used', { used, budget })}</span>
          </div>
          <Meter
            label={t('meter', { name: displayName })}
            value={used}
            max={budget}
            tone={spent ? 'danger' : near ? 'warning' : 'accent'}
          />
        </div>
      ))}
      <p className="text-muted text-xs">
        {t.rich('total', { total, time: () => <Time value={resetsAt} format="time" /> })}
      </p>
    </section>
  )
}
