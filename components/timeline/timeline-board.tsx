'use client'

import { omit, pick } from 'es-toolkit'
import { ChartNoAxesGantt, SearchX } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Legend, LegendItem } from '@/components/charts/legend'
import { useLive, useRead } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { AgentFilter, MissionFilter } from '@/components/runs/subject-filters'
import { ButtonLink } from '@/components/ui/button'
import { CARD_STYLE } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { EmptyState } from '@/components/ui/empty-state'
import { FilterBar, FoldedFilters, SearchFilter } from '@/components/ui/filters'
import { Pager } from '@/components/ui/pager'
import { MINUTE, SECOND } from '@/lib/base/time'
import type { InputOf } from '@/lib/server/runtime'
import type { Band, Timeline } from '@/lib/workflows/reports/timeline-schemas'
import { Axis, Gridlines, ROW_STYLE } from './axis'
import { Controls } from './controls'
import { Lane } from './lane'
import { LoadRow } from './load'
import { BAND_LOOKS, isAhead, lookOf, MARK_LOOKS, type MarkLook } from './looks'
import { columnsOf, instantAt } from './scale'
import { useNavigation } from './use-navigation'

const FILTERS = ['search', 'agent', 'missionId'] as const
/** The width of a lane on a laptop, which holds until the browser has measured it. */
const USUAL_WIDTH_PX = 850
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
  const at = instantAt(timeline, 0.5).toISOString()
  const { data } = useRead('getTimelineLoad', { ...omit(input, ['cursor', 'day']), at }, { everyMs: MINUTE })
  const load = data?.from === timeline.from && data.to === timeline.to ? data : undefined
  const axis = { period: timeline, span: input.span ?? 'day', zone: input.timezone }
  const [widthPx, setWidthPx] = useState(USUAL_WIDTH_PX)
  const columns = columnsOf(timeline, widthPx)
  const navigation = useNavigation(timeline, axis.span)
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
        <FoldedFilters folded={[['agent'], ['missionId']]} search={<SearchFilter name="search" label={t('search')} />}>
          <AgentFilter />
          <MissionFilter />
        </FoldedFilters>
      </FilterBar>
      {total === 0 ? (
        <EmptyState icon={<SearchX />} title={t('empty.filtered')} />
      ) : (
        // biome-ignore lint/a11y/noStaticElementInteractions: It only hears the keys of the controls inside it.
        <div className="flex flex-col gap-2.5" onKeyDown={navigation.onKeyDown}>
          <Controls period={timeline} navigation={navigation} />
          <div className={cn(CARD_STYLE, '@container relative overflow-hidden')}>
            <Gridlines {...axis} />
            <div className={ROW_STYLE}>
              <p className="@max-2xl:hidden py-1 text-muted text-xs leading-4">
                {t('shown', { shown: items.length, total })}
              </p>
              <Axis {...axis} navigation={navigation} onWidth={setWidthPx} />
            </div>
            <LoadRow load={load} columns={columns} filter={pick(input, FILTERS)} />
            <ul aria-label={t('title')} className="relative divide-y">
              {items.map((lane) => (
                <Lane key={lane.id} lane={lane} period={timeline} columns={columns} navigation={navigation} />
              ))}
            </ul>
          </div>
          <TimelineLegend lanes={items} />
          <p className="text-muted text-xs">
            {t('hint')} <span className="pointer-coarse:hidden">{t('keys')}</span>
          </p>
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
            {isAhead(look) ? t(`timeline.marks.${look}`) : t(`runs.totals.${look}`)}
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
