'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'
import { Card } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { Notice } from '@/components/ui/notice'
import { Skeleton } from '@/components/ui/skeleton'
import { StatedZone, Time, useReaderZone } from '@/components/ui/time'
import { currentZoneName } from '@/lib/cron/zone'
import type { SchedulePreview } from '@/lib/subjects/schedules/preview-schemas'
import type { TimingKind } from '@/lib/timing/timing'
import type { PreviewState } from './use-preview'

export function PreviewCard({ preview, problem, failed, kind }: PreviewState & { kind: TimingKind }): ReactNode {
  const t = useTranslations('editor.preview')
  if (failed) {
    const byField = ['cron', 'every', 'timezone'].includes(problem?.field ?? '')
    return <Card className="text-muted text-sm">{byField ? t('invalid') : (problem?.message ?? t('noAnswer'))}</Card>
  }
  if (!preview) return <Skeleton className="h-72" />
  const { average, most } = preview.runsPerDay
  // An interval of less than a day has more runs on some days than on others.
  const uneven = kind === 'every' && most > 1 ? 'runsOnAverage' : 'runsOnItsDays'
  const rate = average === most ? 'runsADay' : uneven
  return (
    <Card className="flex flex-col gap-3">
      <div aria-live="polite" className="border-b pb-3">
        <p className="font-medium">{preview.description}</p>
        <p className="text-muted text-sm">
          {preview.timezone.replaceAll('_', ' ')}
          {average > 0 && ` · ${t(rate, { count: rate === 'runsOnAverage' ? average : most })}`}
        </p>
      </div>
      {preview.next.length > 0 && (
        <StatedZone value={preview.timezone}>
          <NextRuns preview={preview} />
        </StatedZone>
      )}
      {preview.next.length === 0 && kind === 'after' && <p className="text-muted text-sm">{t('follows')}</p>}
      {preview.next.length === 0 && kind !== 'after' && (
        <Notice tone="warning">{t(kind === 'at' ? 'passed' : 'noRun')}</Notice>
      )}
      {preview.warnings.map(({ message }) => (
        <Notice key={message} tone="warning">
          {message}
        </Notice>
      ))}
    </Card>
  )
}

export function NextRuns({ preview: { next, timezone } }: { preview: SchedulePreview }): ReactNode {
  const t = useTranslations('editor.preview')
  const elsewhere = currentZoneName(useReaderZone()) !== timezone
  return (
    <ol aria-label={t('next')} className="divide-y text-sm">
      {next.map(({ at, note, clockChange }) => (
        <li key={at} className="flex items-start justify-between gap-3 py-1.5 last:pb-0">
          <div className="shrink-0">
            <Time value={at} zone={timezone} format="weekday" className={cn(note && 'text-muted line-through')} />
            {elsewhere && (
              <div className="text-muted text-xs">
                {t.rich('yourTime', { time: () => <Time value={at} format="weekday" /> })}
              </div>
            )}
          </div>
          <div className="flex min-w-0 flex-wrap justify-end gap-1">
            {note && <Badge className="h-auto min-h-5.5 py-0.5 *:whitespace-normal *:wrap-anywhere">{note}</Badge>}
            {clockChange && <Badge tone="info">{t('clockChange')}</Badge>}
            {!note && !clockChange && <Time value={at} format="relative" className="text-muted" />}
          </div>
        </li>
      ))}
    </ol>
  )
}
