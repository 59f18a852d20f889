'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useLive } from '@/components/data/use-read'
import { Card } from '@/components/ui/card'
import { Meter } from '@/components/ui/meter'
import { Money } from '@/components/ui/money'
import { SECOND } from '@/lib/base/time'
import type { InputOf } from '@/lib/server/runtime'
import type { MonthSpending } from '@/lib/workflows/reports/usage/schemas'
import { Spending } from './spending'

const EVERY_MS = 10 * SECOND

export interface MonthProps {
  of: InputOf<'getMonthSpending'>
  initial: MonthSpending
}

/** This month's spending and its forecast, against the cap if there is one. */
export function MonthCard({ of, initial }: MonthProps): ReactNode {
  const t = useTranslations('usage.month')
  const month = useLive('getMonthSpending', of, initial, EVERY_MS)
  const { cost, forecast, cap, left } = month
  const spent = cost ?? 0
  const passes = cap !== null && forecast !== null && forecast > cap
  return (
    <Card className="@container flex flex-col gap-3">
      <dl className="grid @2xl:grid-cols-4 grid-cols-2 gap-x-4 gap-y-3">
        <Figure term={t('spent')}>
          {cost === 0 && month.runs === 0 ? <Money dollars={0} /> : <Spending {...month} />}
        </Figure>
        <Figure term={t('forecast')}>
          <Money dollars={forecast} />
        </Figure>
        {cap !== null && (
          <Figure term={t('cap')}>
            <Money dollars={cap} />
          </Figure>
        )}
        <Figure term={t('lastMonth')}>
          <Spending {...month.lastMonth} />
        </Figure>
      </dl>
      {cap !== null && (
        <>
          <Meter
            label={t('meter')}
            value={spent}
            max={cap}
            tone={left === 0 ? 'danger' : passes ? 'warning' : 'accent'}
          />
          <p className="text-sm">
            {left === 0
              ? t(spent < cap ? 'capShort' : 'capSpent')
              : t.rich(passes ? 'passesCap' : 'withinCap', { left: () => <Money dollars={left} /> })}
          </p>
        </>
      )}
    </Card>
  )
}

function Figure({ term, children }: { term: string; children: ReactNode }): ReactNode {
  return (
    <div className="min-w-0">
      <dt className="text-muted text-sm">{term}</dt>
      <dd className="font-semibold text-lg tracking-tight [&_div]:font-normal [&_div]:tracking-normal">{children}</dd>
    </div>
  )
}
