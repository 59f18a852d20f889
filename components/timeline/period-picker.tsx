'use client'

import { ChevronLeft, ChevronRight } from 'lucide-react'
import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { ButtonLink } from '@/components/ui/button'
import { Tabs } from '@/components/ui/tabs'
import { useUrlFilters } from '@/components/ui/use-url-filters'
import { shiftDay } from './axis'

export function PeriodPicker({ day, span }: { day: string; span: 'day' | 'week' }): ReactNode {
  const t = useTranslations('timeline')
  const format = useFormatter()
  const { params, hrefWith } = useUrlFilters()
  const days = span === 'day' ? 1 : 7
  // The rows stay the same from one period to the next.
  const hrefTo = (changes: Record<string, string | null>): string =>
    hrefWith({ cursor: params.get('cursor'), ...changes })
  const date = { timeZone: 'UTC', year: 'numeric', month: 'short', day: 'numeric' } as const
  return (
    <div className="flex flex-wrap items-center gap-x-2 gap-y-2">
      <ButtonLink
        scroll={false}
        href={hrefTo({ day: shiftDay(day, -days) })}
        aria-label={t('previous', { span })}
        className="px-0"
      >
        <ChevronLeft />
      </ButtonLink>
      <ButtonLink scroll={false} href={hrefTo({ day: null })}>
        {t('today')}
      </ButtonLink>
      <ButtonLink
        scroll={false}
        href={hrefTo({ day: shiftDay(day, days) })}
        aria-label={t('next', { span })}
        className="px-0"
      >
        <ChevronRight />
      </ButtonLink>
      <h2 suppressHydrationWarning className="ml-1.5 flex-1 whitespace-nowrap font-semibold">
        {span === 'day'
          ? format.dateTime(new Date(day), { ...date, weekday: 'long' })
          : format.dateTimeRange(new Date(day), new Date(shiftDay(day, days - 1)), date)}
      </h2>
      <Tabs
        label={t('span.label')}
        tabs={(['day', 'week'] as const).map((choice) => ({
          href: hrefTo({ span: choice }),
          label: t(`span.${choice}`),
          current: choice === span,
        }))}
      />
    </div>
  )
}
