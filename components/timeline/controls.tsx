'use client'

import { ChevronLeft, ChevronRight, ZoomIn, ZoomOut } from 'lucide-react'
import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { Segments } from '@/components/ui/segments'
import { SPAN_NAMES } from '@/lib/workflows/reports/timeline-spans'
import { CLOCK } from './axis'
import { type Period, shiftDay } from './scale'
import type { Navigation } from './use-navigation'

const DATE = { year: 'numeric', month: 'short', day: 'numeric' } as const

export function Controls({ period, navigation }: { period: Period; navigation: Navigation }): ReactNode {
  const t = useTranslations('timeline')
  const format = useFormatter()
  const { span, closer, wider, move, hrefOfSpan } = navigation

  function titleOf({ day, from, to }: Period): string {
    const inUtc = { ...DATE, timeZone: 'UTC' }
    if (span === 'day') return format.dateTime(new Date(day), { ...inUtc, weekday: 'long' })
    if (span === 'week') return format.dateTimeRange(new Date(day), new Date(shiftDay(day, 6)), inUtc)
    return format.dateTimeRange(new Date(from), new Date(to), { ...DATE, ...CLOCK })
  }

  return (
    <div className="flex flex-wrap items-center gap-2">
      <Button icon={<ChevronLeft />} aria-label={t('previous', { span })} onClick={() => move('earlier')} />
      <Button onClick={() => move('now')}>{t('now')}</Button>
      <Button icon={<ChevronRight />} aria-label={t('next', { span })} onClick={() => move('later')} />
      <h2 suppressHydrationWarning aria-live="polite" className="ml-1.5 flex-1 basis-32 font-semibold">
        {titleOf(period)}
      </h2>
      <div className="flex min-w-0 items-center gap-2">
        <Segments
          label={t('span.label')}
          segments={SPAN_NAMES.toReversed().map((choice) => ({
            href: hrefOfSpan(choice),
            label: t(`span.${choice}`),
            current: choice === span,
          }))}
        />
        <Button
          icon={<ZoomOut />}
          aria-label={t('zoom.out')}
          disabledReason={wider ? null : t('zoom.widest')}
          onClick={() => move('wider')}
        />
        <Button
          icon={<ZoomIn />}
          aria-label={t('zoom.in')}
          disabledReason={closer ? null : t('zoom.closest')}
          onClick={() => move('closer')}
        />
      </div>
    </div>
  )
}
