'use client'

import { History, SearchX } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useLive } from '@/components/data/use-read'
import { useWorkspace } from '@/components/data/use-workspace'
import { ButtonLink } from '@/components/ui/button'
import { EmptyState } from '@/components/ui/empty-state'
import { Pager } from '@/components/ui/pager'
import { SECOND } from '@/lib/base/time'
import type { InputOf, OutputOf } from '@/lib/server/runtime'
import { RUNS_PER_PAGE } from './filter-names'
import { ShowRunContext } from './run-link'
import { RunPanel } from './run-panel'
import { RunsTable } from './runs-table'
import { CappedNote, IndexingNotice } from './search-coverage'
import { Totals } from './totals'
import { useNearbyPages } from './use-nearby-pages'
import { useShownRun } from './use-shown-run'

/** Totals read many more rows than a page does. */
const TOTALS_EVERY_MS = 10 * SECOND

interface RunHistoryProps {
  filter: Omit<InputOf<'listRuns'>, 'cursor' | 'limit'>
  cursor?: string
  timezone: string
  runs: OutputOf<'listRuns'>
  totals: OutputOf<'getRunTotals'>
}

export function RunHistory({ filter, cursor, timezone, ...initial }: RunHistoryProps): ReactNode {
  const t = useTranslations('runs.empty')
  const workspace = useWorkspace()
  const query = { ...filter, limit: RUNS_PER_PAGE }
  const { items, nextCursor } = useLive('listRuns', { ...query, cursor }, initial.runs)
  const totals = useLive('getRunTotals', { ...filter, timezone }, initial.totals, TOTALS_EVERY_MS)
  const shown = useShownRun()
  const pages = useNearbyPages(query, { items, nextCursor, cursor }, shown.id !== null)

  function showNearby(id: string): void {
    const page = pages.find((each) => each.items.some((run) => run.id === id))
    if (page?.cursor === cursor) shown.show(id)
    else shown.showOnPage(id, page?.cursor)
  }

  const empty =
    Object.keys(filter).length > 0 || cursor ? (
      <EmptyState icon={<SearchX />} title={t('filtered')}>
        {t('filteredText')}
      </EmptyState>
    ) : (
      <EmptyState
        icon={<History />}
        title={t('title')}
        action={<ButtonLink href={`/w/${workspace}/schedules`}>{t('action')}</ButtonLink>}
      >
        {t('text')}
      </EmptyState>
    )
  return (
    <ShowRunContext value={shown.show}>
      <IndexingNotice indexing={totals.indexing} />
      {items.length > 0 && (
        <div className="max-sm:order-last">
          <CappedNote capped={totals.capped} />
          <Totals totals={totals} />
        </div>
      )}
      <div className="[&_tr:has([aria-current])]:bg-subtle">
        <RunsTable runs={items} shownId={shown.id} empty={empty} />
      </div>
      <Pager nextCursor={nextCursor} />
      {shown.id && (
        <RunPanel
          id={shown.id}
          runs={pages.flatMap((page) => page.items)}
          hasRow={items.some(({ id }) => id === shown.id)}
          onShow={showNearby}
          onClose={shown.close}
        />
      )}
    </ShowRunContext>
  )
}
