'use client'

import { chunk, sum } from 'es-toolkit'
import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { type PileUp, SpreadButton } from '@/components/recovery/spread-button'
import { cn } from '@/components/ui/cn'
import { Skeleton } from '@/components/ui/skeleton'
import { CellNote } from '@/components/ui/table'
import { Time } from '@/components/ui/time'
import type { TimelineLoad } from '@/lib/workflows/reports/timeline-schemas'
import { NAME_STYLE, ROW_STYLE } from './axis'
import { WHEN } from './lane'
import type { Columns } from './scale'

/** Fewer schedules than this in one minute are no pile-up. */
const PILE_UP = 5

interface LoadRowProps {
  load?: TimelineLoad
  columns: Columns
  filter: Omit<PileUp, 'at'>
}

/** The slots of every schedule that matches, and not only of the rows on this page. */
export function LoadRow({ load, columns, filter }: LoadRowProps): ReactNode {
  const t = useTranslations('timeline.load')
  const format = useFormatter()
  const bars = chunk(load?.cells ?? [], columns.cellsEach).map((cells) => sum(cells))
  const most = Math.max(PILE_UP, ...bars)
  return (
    <div className={cn(ROW_STYLE, 'relative border-y')}>
      <div className={cn(NAME_STYLE, 'text-sm')}>
        <p className="font-medium">{t('title')}</p>
        <CellNote>{t('note')}</CellNote>
      </div>
      <div className="relative h-14 pt-2">
        {load ? (
          <svg
            role="img"
            aria-label={t('label', { count: sum(load.cells) })}
            viewBox={`0 0 ${columns.count} 100`}
            preserveAspectRatio="none"
            className="size-full fill-accent-solid"
          >
            {bars.map((count, column) => {
              if (count === 0) return null
              const at = new Date(Date.parse(load.from) + column * columns.cellsEach * load.cellMs)
              const height = Math.max(3, (count / most) * 100)
              return (
                <rect key={at.getTime()} x={column + 0.15} y={100 - height} width={0.7} height={height}>
                  <title>{t('bar', { time: format.dateTime(at, WHEN), count })}</title>
                </rect>
              )
            })}
          </svg>
        ) : (
          <Skeleton className="h-full" />
        )}
      </div>
      <div className="col-span-full -mx-4 flex min-h-7 flex-wrap items-center gap-x-3 gap-y-1.5 bg-canvas px-4 py-1.5">
        <p className="text-muted text-xs">{load && <LoadNotes load={load} />}</p>
        {load?.peak && load.peak.count >= PILE_UP && <SpreadButton pileUp={{ ...filter, at: load.peak.at }} />}
      </div>
    </div>
  )
}

function LoadNotes({ load: { peak, counted, schedules } }: { load: TimelineLoad }): ReactNode {
  const t = useTranslations('timeline.load')
  return (
    <>
      {peak &&
        t.rich(peak.count >= PILE_UP ? 'peak' : 'calm', {
          count: peak.count,
          time: () => <Time value={peak.at} format="weekday" />,
        })}{' '}
      {counted < schedules && t('capped', { counted, total: schedules })}
    </>
  )
}
