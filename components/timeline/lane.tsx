'use client'

import { groupBy, sumBy, uniq } from 'es-toolkit'
import { useRouter } from 'next/navigation'
import { useFormatter, useTranslations } from 'next-intl'
import type { MouseEvent, ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { cn } from '@/components/ui/cn'
import { Link, NameLink } from '@/components/ui/link'
import { ScheduleStateBadge } from '@/components/ui/state-badge'
import { CellNote } from '@/components/ui/table'
import { shownState } from '@/lib/subjects/runs/shown-state'
import type { Lane as LaneView, Mark } from '@/lib/workflows/reports/schemas'
import { cellCount, NAME_STYLE, type Period, percent, ROW_STYLE, shareOf } from './axis'
import { BAND_LOOKS, lookOf, MARK_LOOKS } from './looks'

export const WHEN = {
  weekday: 'short',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
  timeZoneName: 'short',
} as const

/** One link, to the period's runs, whose name sums the lane up. A pointer can also go straight to one run. */
export function Lane({ lane, period }: { lane: LaneView; period: Period }): ReactNode {
  const t = useTranslations()
  const format = useFormatter()
  const router = useRouter()
  const base = `/w/${useWorkspace()}`
  const { id, name, marks, bands } = lane
  const cells = cellCount(period)
  const lastInstant = new Date(Date.parse(period.to) - 1).toISOString()

  function labelOf({ kind, reason }: Mark): string {
    return kind === 'coming' || kind === 'will_skip'
      ? t(`timeline.marks.${kind}`)
      : t(`ui.runState.${shownState({ state: kind, reason })}`)
  }

  function cellOf({ at }: Mark): number {
    return Math.floor((Date.parse(at) - Date.parse(period.from)) / period.cellMs)
  }

  function markAt({ target }: MouseEvent): Mark | undefined {
    return marks[Number((target as Element).getAttribute('data-mark') ?? -1)]
  }

  // Worded on demand, as a week of rows has thousands of marks. Those of a cell may hide each other, so all are named.
  function describeMark(event: MouseEvent<HTMLElement>): void {
    const pointed = markAt(event)
    const lines = marks
      .filter((mark) => pointed && cellOf(mark) === cellOf(pointed))
      .map((mark) => {
        const label = mark.count > 1 ? t('timeline.count', { label: labelOf(mark), count: mark.count }) : labelOf(mark)
        return uniq([format.dateTime(new Date(mark.at), WHEN), label, mark.note])
          .filter(Boolean)
          .join(' · ')
      })
    event.currentTarget.title = lines.join('\n')
  }

  function openMark(event: MouseEvent): void {
    const mark = markAt(event)
    if (!mark?.runId || mark.count > 1 || event.metaKey || event.ctrlKey) return
    event.preventDefault()
    router.push(`${base}/runs/${mark.runId}`)
  }

  const summary = [
    ...Object.entries(groupBy(marks, labelOf)).map(([label, same]) =>
      t('timeline.count', { label, count: sumBy(same, ({ count }) => count) }),
    ),
    ...uniq(bands.map(({ kind }) => t(`timeline.bands.${kind}`))),
  ]
  const drawn = marks.map((mark, index) => ({ mark, index, ...MARK_LOOKS[lookOf(mark)] }))
  return (
    <li className={cn(ROW_STYLE, '@2xl:hover:bg-canvas/60')}>
      <div className={cn(NAME_STYLE, 'flex items-center gap-2 pt-0.5 @2xl:pb-1.5 text-sm')}>
        <div className="min-w-0 flex-1">
          <NameLink href={`${base}/schedules/${id}`}>{name}</NameLink>
          <CellNote>{`${lane.description} · ${lane.timezone}`}</CellNote>
        </div>
        {lane.state !== 'active' && <ScheduleStateBadge state={lane.state} />}
      </div>
      <Link
        href={`${base}/runs?${new URLSearchParams({ scheduleId: id, from: period.from, to: lastInstant })}`}
        aria-label={t('timeline.lane', { name, summary: summary.join(', ') || t('timeline.nothing') })}
        onClick={openMark}
        onMouseOver={describeMark}
        className="relative block h-9 -outline-offset-1"
      >
        {bands.map(({ kind, from, to, note }) => (
          <span
            key={`${kind} ${from}`}
            title={[t(`timeline.bands.${kind}`), note].filter(Boolean).join(' · ')}
            style={{ left: percent(shareOf(period, from)), right: percent(1 - shareOf(period, to)) }}
            className={cn('absolute inset-y-1.5 min-w-0.5 rounded-xs', BAND_LOOKS[kind])}
          />
        ))}
        <svg
          aria-hidden
          viewBox={`0 0 ${cells} 100`}
          preserveAspectRatio="none"
          className="pointer-events-none relative size-full"
        >
          {drawn
            .sort((first, second) => second.height - first.height)
            .map(({ mark, index, height, fill }) => (
              <rect
                key={index}
                data-mark={index}
                x={cellOf(mark) + 0.15}
                y={50 - height / 2}
                width={0.7}
                height={height}
                className={`pointer-events-auto ${fill}`}
              />
            ))}
        </svg>
      </Link>
    </li>
  )
}
