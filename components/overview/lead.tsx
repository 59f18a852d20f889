'use client'

import { sumBy } from 'es-toolkit'
import { useFormatter, useTranslations } from 'next-intl'
import { Fragment, type ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { countOf } from '@/components/runs/outcomes'
import { cn } from '@/components/ui/cn'
import { Link, TextLink } from '@/components/ui/link'
import { Money } from '@/components/ui/money'
import { Time } from '@/components/ui/time'
import type { Overview } from '@/lib/workflows/reports/schemas'

/** Each has its own count, so that its link lists exactly what it counts. */
const ENDINGS = {
  succeeded: 'text-ink',
  failed: 'text-danger',
  timed_out: 'text-danger',
  unknown: 'text-warning',
  skipped: 'text-ink',
  cancelled: 'text-ink',
}

function Figure({ href, className, children }: { href: string; className: string; children: ReactNode }): ReactNode {
  return (
    <Link
      href={href}
      className={cn(
        'font-medium underline decoration-line-strong underline-offset-4 hover:decoration-current',
        className,
      )}
    >
      {children}
    </Link>
  )
}

/** The period in a few plain sentences: what ran, what it cost, and whether anything needs the reader. */
export function Lead({ period, lastDay: totals, needs, outages }: Overview): ReactNode {
  const t = useTranslations('overview.lead')
  const format = useFormatter()
  const base = `/w/${useWorkspace()}`
  const { name, from, prunedThrough } = period
  const { runs, states, cost, unpricedRuns } = totals
  const open = countOf('open', states)
  const needed = sumBy(needs, ({ count }) => count)
  const linkTo = (href: string, className: string) => (words: ReactNode) => (
    <Figure href={href} className={className}>
      {words}
    </Figure>
  )

  const parts = (Object.keys(ENDINGS) as (keyof typeof ENDINGS)[]).flatMap((state) => {
    const count = states[state]
    if (!count) return []
    return (
      <Figure key={state} href={`${base}/runs?${new URLSearchParams({ state, from })}`} className={ENDINGS[state]}>
        {t(`states.${state}`, { count })}
      </Figure>
    )
  })
  if (open > 0) parts.push(<Fragment key="open">{t('states.open', { count: open })}</Fragment>)
  const when = (): ReactNode => t.rich(`when.${name}`, { time: () => <Time value={from} format="weekday" /> })

  return (
    <section aria-label={t('label')} className="flex max-w-4xl flex-col gap-1.5">
      <p className="text-pretty text-lg text-muted sm:text-xl sm:leading-8">
        {runs === 0
          ? t.rich('noRuns', { when })
          : t.rich('runs', {
              count: runs,
              when,
              all: linkTo(`${base}/runs?${new URLSearchParams({ from })}`, 'text-ink'),
              parts: () => format.list(parts),
            })}{' '}
        {cost !== null &&
          t.rich(unpricedRuns > 0 ? 'costAtLeast' : 'cost', {
            count: unpricedRuns,
            amount: () => (
              <span className="font-medium text-ink">
                <Money dollars={cost} />
              </span>
            ),
          })}
      </p>
      <p className="text-lg text-muted">
        {outages > 0 && t.rich('outages', { count: outages, link: linkTo(`${base}/status#outages`, 'text-warning') })}{' '}
        {needed > 0 ? t.rich('needs', { count: needed, link: linkTo('#needs', 'text-warning') }) : t('fine')}
      </p>
      {prunedThrough && (
        <p className="text-muted text-sm">
          {t.rich('pruned', {
            time: () => <Time value={prunedThrough} />,
            link: (words) => <TextLink href={`${base}/usage`}>{words}</TextLink>,
          })}
        </p>
      )}
    </section>
  )
}
