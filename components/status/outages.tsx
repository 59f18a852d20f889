'use client'

import { CircleCheck, ClockAlert, DatabaseZap, Hourglass, type LucideIcon, Power, ZapOff } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useLive } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { CARD_STYLE, Card, Section } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { Duration } from '@/components/ui/duration'
import { TextLink } from '@/components/ui/link'
import { Notice } from '@/components/ui/notice'
import { Pager } from '@/components/ui/pager'
import { Time } from '@/components/ui/time'
import { TONE_SOFT, TONE_TEXT } from '@/components/ui/tone'
import type { Page } from '@/lib/base/paging'
import { SECOND } from '@/lib/base/time'
import type { OutageView } from '@/lib/workflows/reports/outage-schemas'

const EVERY_MS = 15 * SECOND

const ICONS: Record<OutageView['cause'], LucideIcon> = {
  stopped: Power,
  crashed: ZapOff,
  database: DatabaseZap,
  clock: ClockAlert,
  behind: Hourglass,
}

export function Outages({ cursor, initial }: { cursor?: string; initial: Page<OutageView> }): ReactNode {
  const t = useTranslations('status.outages')
  const { items, nextCursor } = useLive('listOutages', { cursor }, initial, EVERY_MS)
  return (
    <Section id="outages" title={t('title')} description={t('description')}>
      {items.length === 0 ? (
        <Card className="flex items-center gap-2 text-sm">
          <CircleCheck className="size-4 shrink-0 text-success" />
          {t('none')}
        </Card>
      ) : (
        <OutageList outages={items} />
      )}
      <Pager nextCursor={nextCursor} />
    </Section>
  )
}

/** Answers the link from a missed run, with the outages that cover the time at which it was due. */
export function WhyMissed({ outages }: { outages: OutageView[] }): ReactNode {
  const t = useTranslations('status.outages')
  return (
    <Section title={t('why')}>
      {outages.length > 0 ? (
        <OutageList outages={outages} className="border-warning-solid" />
      ) : (
        <Notice tone="neutral">{t('notRecorded')}</Notice>
      )}
    </Section>
  )
}

function OutageList({ outages, className }: { outages: OutageView[]; className?: string }): ReactNode {
  return (
    <ul className={cn(CARD_STYLE, 'divide-y', className)}>
      {outages.map((outage) => (
        <OutageItem key={outage.startedAt} {...outage} />
      ))}
    </ul>
  )
}

function OutageItem({ startedAt, endedAt, cause, missed: { runs, more, from, to } }: OutageView): ReactNode {
  const t = useTranslations('status.outages')
  const missedRuns = `/w/${useWorkspace()}/runs?${new URLSearchParams({ reason: 'missed', from, to })}`
  const Icon = ICONS[cause]
  const tone = runs > 0 ? 'warning' : 'neutral'
  return (
    <li className="flex gap-3 px-4 py-3 text-sm">
      <span className={cn('grid size-8 shrink-0 place-items-center rounded-lg', TONE_SOFT[tone], TONE_TEXT[tone])}>
        <Icon className="size-4" />
      </span>
      <div className="flex min-w-0 flex-1 flex-wrap items-center justify-between gap-x-6 gap-y-1">
        <div className="min-w-0 flex-1 basis-80">
          <p className="font-medium">{t(`causes.${cause}`)}</p>
          <p className="text-muted">
            {t.rich('when', {
              duration: () => <Duration ms={Date.parse(endedAt) - Date.parse(startedAt)} />,
              from: () => <Time value={startedAt} format="weekday" />,
              to: () => <Time value={endedAt} format="weekday" />,
            })}
          </p>
        </div>
        {runs > 0 ? (
          <TextLink href={missedRuns} className="py-0.5">
            {t(more ? 'missedMore' : 'missed', { count: runs })}
          </TextLink>
        ) : (
          <p className="text-muted">{t('missedNone')}</p>
        )}
      </div>
    </li>
  )
}
