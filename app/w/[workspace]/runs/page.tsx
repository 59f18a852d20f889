import { pick } from 'es-toolkit'
import { getLocale, getTimeZone, getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { filtersOf, type PageProps, titled, tryRead } from '@/app/read'
import { DownloadLink } from '@/components/data/download-link'
import { BackfillButton } from '@/components/recovery/backfill-button'
import { BackfillNotices } from '@/components/recovery/backfill-notices'
import { RUN_FILTERS, RUNS_PER_PAGE } from '@/components/runs/filter-names'
import { RefusedFilter } from '@/components/runs/refused-filter'
import { RunFilters } from '@/components/runs/run-filters'
import { RunHistory } from '@/components/runs/run-history'
import { PageHeader } from '@/components/ui/page-header'
import { resolvePeriod } from '@/components/ui/periods'
import type { InputOf } from '@/lib/server/runtime'
import { RUN_REASONS } from '@/lib/subjects/runs/states'

export const generateMetadata = titled('runs.title')

export default async function RunsPage({ params, searchParams }: PageProps): Promise<ReactNode> {
  const { workspace } = await params
  const t = await getTranslations()
  const timezone = await getTimeZone()
  const { cursor, ...asked } = await filtersOf(searchParams, [...RUN_FILTERS, 'cursor'])
  const given = resolvePeriod(asked, new Date(), timezone)
  const filter = given as InputOf<'listRuns'>
  const [runs, totals] = await Promise.all([
    tryRead(workspace, 'listRuns', { ...filter, cursor, limit: RUNS_PER_PAGE }),
    tryRead(workspace, 'getRunTotals', { ...filter, timezone }),
  ])
  const refusal = [runs, totals].find((result) => !result.ok)
  const { compare } = new Intl.Collator(await getLocale())
  const reasons = RUN_REASONS.map((value) => ({ value, label: t(`reasons.label.${value}`) }))
  return (
    <>
      <PageHeader
        title={t('runs.title')}
        description={t('runs.description')}
        actions={
          runs.ok && (
            <>
              <BackfillButton {...pick(filter, ['scheduleId', 'agent', 'missionId', 'from', 'to'])} />
              <DownloadLink name="exportRuns" query={given}>
                {t('runs.export')}
              </DownloadLink>
            </>
          )
        }
      />
      {runs.ok && <BackfillNotices scheduleId={filter.scheduleId} />}
      <RunFilters
        reasons={reasons.sort((first, second) => compare(first.label, second.label))}
        scheduleName={runs.ok && filter.scheduleId ? runs.value.items[0]?.scheduleName : null}
        need={runs.ok ? filter.need : undefined}
      />
      {runs.ok && totals.ok && <RunHistory {...{ filter, cursor, timezone }} runs={runs.value} totals={totals.value} />}
      {refusal && <RefusedFilter message={refusal.error.message} href={`/w/${workspace}/runs`} />}
    </>
  )
}
