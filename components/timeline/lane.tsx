'use client'

import { groupBy, uniq } from 'es-toolkit'
import { useRouter } from 'next/navigation'
import { useFormatter, useTranslations } from 'next-intl'
import type { MouseEvent, ReactNode } from 'react'
import { useWorkspace } from '@/components/data/use-workspace'
import { useRepeatText } from '@/components/schedules/repeat'
import { cn } from '@/components/ui/cn'
import { Link, NameLink } from '@/components/ui/link'
import { ScheduleStateBadge } from '@/components/ui/state-badge'
import { CellNote } from '@/components/ui/table'
import { later } from '@/lib/base/time'
import { shownState } from '@/lib/subjects/runs/shown-state'
import type { Lane as LaneView, Mark } from '@/lib/workflows/reports/timeline-schemas'
import { CLOCK, NAME_STYLE, pointerShare, ROW_STYLE } from './axis'
import { BAND_LOOKS, isAhead } from './looks'
import { countOf, Marks } from './marks'
import { type Columns, instantAt, type Period, percent, shareOf } from './scale'
import type { Navigation } from './use-navigation'

export const WHEN = { weekday: 'short', ...CLOCK } as const

interface LaneProps {
  lane: LaneView
  period: Period
  columns: Columns
  navigation: Navigation
}

/** One link, to the period's runs, whose name sums the lane up. A pointer can also go straight to one run, or zoom in on several. */
export function Lane({ lane, period, columns, navigation }: LaneProps): ReactNode {
  const t = useTranslations()
  const format = useFormatter()
  const router = useRouter()
  const base = `/w/${useWorkspace()}`
  const { id, name, marks, bands } = lane
  const columnMs = period.cellMs * columns.cellsEach
  const fromMs = Date.parse(period.from)
  const byColumn = groupBy(marks, ({ at }) => Math.floor((Date.parse(at) - fromMs) / columnMs))

  function runsHref(from: Date, to: Date): string {
    const range = { from: from.toISOString(), to: later(to, -1).toISOString() }
    return `${base}/runs?${new URLSearchParams({ scheduleId: id, ...range })}`
  }

  function labelOf({ kind, reason }: Mark): string {
    return isAhead(kind) ? t(`timeline.marks.${kind}`) : t(`ui.runState.${shownState({ state: kind, reason })}`)
  }

  function columnAt(event: MouseEvent): number {
    return Math.floor(pointerShare(event) * columns.count)
  }

  // Worded on demand, as a week of rows has thousands of marks. Those of a column may hide each other, so all are named.
  function describeMarks(event: MouseEvent<HTMLElement>): void {
    const lines = (byColumn[columnAt(event)] ?? []).map((mark) => {
      const label = mark.count > 1 ? t('timeline.count', { label: labelOf(mark), count: mark.count }) : labelOf(mark)
      return uniq([format.dateTime(new Date(mark.at), WHEN), label, mark.note])
        .filter(Boolean)
        .join(' · ')
    })
    event.currentTarget.title = lines.join('\n')
  }

  function openMarks(event: MouseEvent): void {
    const column = columnAt(event)
    const pointed = byColumn[column]
    if (!pointed || event.detail === 0 || event.metaKey || event.ctrlKey) return
    event.preventDefault()
    const runId = pointed[0]?.runId
    const timeAt = (part: number): Date => instantAt(period, (column + part) / columns.count)
    if (runId && countOf(pointed) === 1) router.push(`${base}/runs/${runId}`)
    else if (navigation.closer) navigation.zoomTo(navigation.closer, timeAt(0.5))
    else router.push(runId ? runsHref(timeAt(0), timeAt(1)) : `${base}/schedules/${id}`)
  }

  const repeat = useRepeatText(lane)
  // Marks are counted before they are worded, since wording is the slow part.
  const alike = Object.values(groupBy(marks, ({ kind, reason }) => `${kind} ${reason}`))
  const summary = [
    ...Object.entries(groupBy(alike, ([first]) => labelOf(first as Mark))).map(([label, same]) =>
      t('timeline.count', { label, count: countOf(same.flat()) }),
    ),
    ...uniq(bands.map(({ kind }) => t(`timeline.bands.${kind}`))),
  ]
  return (
    <li className={cn(ROW_STYLE, '@2xl:hover:bg-canvas/60')}>
      <div className={cn(NAME_STYLE, 'flex items-center gap-2 pt-0.5 @2xl:pb-1.5 text-sm')}>
        <div className="min-w-0 flex-1">
          <NameLink href={`${base}/schedules/${id}`}>{name}</NameLink>
          <CellNote>{repeat}</CellNote>
        </div>
        {lane.state !== 'active' && <ScheduleStateBadge state={lane.state} />}
      </div>
      <Link
        href={runsHref(new Date(period.from), new Date(period.to))}
        aria-label={t('timeline.lane', { name, summary: summary.join(', ') || t('timeline.nothing') })}
        onClick={openMarks}
        onMouseMove={describeMarks}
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
        <Marks byColumn={byColumn} columns={columns} />
      </Link>
    </li>
  )
}
