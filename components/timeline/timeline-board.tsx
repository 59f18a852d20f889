'use client'

import { omit, pick } from 'es-toolkit'
import { ChartNoAxesGantt, SearchX } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Legend, LegendItem } from '@/components/charts/legend'
import { useLive, useRead } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { AgentFilter, MissionFilter } from '@/components/runs/subject-filters'
import { ButtonLink } from '@/components/ui/button'
import { CARD_STYLE } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { EmptyState } from '@/components/ui/empty-state'
import { FilterBar, SearchFilter } from '@/components/ui/filters'
import { Pager } from '@/components/ui/pager'
import { MINUTE, SECOND } from '@/lib/base/time'
import type { InputOf } from '@/lib/server/runtime'
import type { Band, Timeline } from '@/lib/workflows/reports/schemas'
import { Axis, Gridlines, ROW_STYLE } from './axis'
import { Lane } from './lane'
import { LoadRow } from './load'
import { BAND_LOOKS, lookOf, MARK_LOOKS, type MarkLook } from './looks'
import { PeriodPicker } from './period-picker'

const FILTERS = ['search', 'agent', 'missionId'] as const
const ROWS_EVERY_MS = 10 * SECOND

interface TimelineBoardProps {
  input: InputOf<'getTimeline'> & { timezone: string }
  initial: Timeline
}

export function TimelineBoard({ input, initial }: TimelineBoardProps): ReactNode {
  const t = useTranslations('timeline')
  const workspace = useWorkspace()
  const timeline = useLive('getTimeline', input, initial, ROWS_EVERY_MS)
  const { items, total, nextCursor } = timeline
  const { data } = useRead('getTimelineLoad', { ...omit(input, ['cursor']), day: timeline.day }, { everyMs: MINUTE })
  const load = data?.from === timeline.from && data.to === timeline.to ? data : undefined
  const axis = { period: timeline, span: input.span ?? 'day', zone: input.timezone }
  const filtered = FILTERS.some((name) => input[name])

  if (total === 0 && !filtered) {
    const action = <ButtonLink href={`/w/${workspace}/schedules`}>{t('empty.action')}</ButtonLink>
    return (
      <EmptyState icon={<ChartNoAxesGantt />} title={t('empty.title')} action={action}>
        {t('empty.text')}
      </EmptyState>
    )
  }
  return (
    <>
      <FilterBar names={[...FILTERS]}>
        <SearchFilter name="search" label={t('search')} />
        <AgentFilter />
        <MissionFilter />
      </FilterBar>
      {total === 0 ? (
        <EmptyState icon={<SearchX />} title={t('empty.filtered')} />
      ) : (
        <div className="flex flex-col gap-2.5">
          <PeriodPicker day={timeline.day} span={axis.span} />
          <div className={cn(CARD_STYLE, '@container relative overflow-hidden')}>
            <Gridlines {...axis} />
            <div className={ROW_STYLE}>
              <p className="truncate @max-2xl:hidden text-muted text-xs">
                {t('shown', { shown: items.length, total })}
              </p>
              <Axis {...axis} />
            </div>
            <LoadRow load={load} filter={pick(input, FILTERS)} />
            <ul aria-label={t('title')} className="relative divide-y">
              {items.map((lane) => (
                <Lane key={lane.id} lane={lane} period={timeline} />
              ))}
            </ul>
          </div>
          <TimelineLegend lanes={items} />
        </div>
      )}
      <Pager nextCursor={nextCursor} />
    </>
  )
}

/** Names only what is on the page. */
function TimelineLegend({ lanes }: { lanes: Timeline['items'] }): ReactNode {
  const t = useTranslations()
  const looks = new Set(lanes.flatMap(({ marks }) => marks.map(lookOf)))
  const bands = new Set<Band['kind']>(lanes.flatMap((lane) => lane.bands.map(({ kind }) => kind)))
  return (
    <Legend>
      {(Object.keys(MARK_LOOKS) as MarkLook[])
        .filter((look) => looks.has(look))
        .map((look) => (
          <LegendItem key={look} swatch={MARK_LOOKS[look].swatch}>
            {look === 'coming' || look === 'will_skip' ? t(`timeline.marks.${look}`) : t(`runs.totals.${look}`)}
          </LegendItem>
        ))}
      {[...bands].map((kind) => (
        <LegendItem key={kind} swatch={cn('w-5', BAND_LOOKS[kind])}>
          {t(`timeline.bands.${kind}`)}
        </LegendItem>
      ))}
      <LegendItem swatch="h-3.5 w-px bg-accent">{t('timeline.now')}</LegendItem>
    </Legend>
  )
}
