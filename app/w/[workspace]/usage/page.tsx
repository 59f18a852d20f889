import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { filtersOf, type PageProps, read, titled, tryRead } from '@/app/read'
import { CapSection } from '@/components/caps/cap-section'
import { DownloadLink } from '@/components/data/download-link'
import { RefusedFilter } from '@/components/runs/refused-filter'
import { Section } from '@/components/ui/card'
import { TextLink } from '@/components/ui/link'
import { PageHeader } from '@/components/ui/page-header'
import { CurrencyNote } from '@/components/usage/currency-note'
import { MonthCard } from '@/components/usage/month-card'
import { PeriodFilter } from '@/components/usage/period-filter'
import { readPeriod } from '@/components/usage/read-period'
import { UsageReport } from '@/components/usage/usage-report'
import type { UsageFacet } from '@/lib/base/usage-facets'

const PAGE_SIZE = 25

export const generateMetadata = titled('ui.nav.usage')

export default async function UsagePage({ params, searchParams }: PageProps): Promise<ReactNode> {
  const { workspace } = await params
  const t = await getTranslations()
  const given = await filtersOf(searchParams, ['period', 'from', 'to', 'by', 'missionId', 'cursor'])
  const { by = 'mission', missionId, cursor } = given
  const [month, caps, mission, { role }] = await Promise.all([
    read(workspace, 'getMonthSpending', { missionId }),
    read(workspace, 'getCaps', { missionId }),
    missionId ? read(workspace, 'getMission', { id: missionId }) : null,
    read(workspace, 'getMe', {}),
  ])
  const { from, to } = readPeriod(given, new Date(month.asOf))
  const filter = { from, to, by: by as UsageFacet, missionId }
  const query = { ...filter, cursor, limit: PAGE_SIZE }
  const usage = await tryRead(workspace, 'getUsage', query)
  const page = `/w/${workspace}/usage`
  return (
    <>
      <PageHeader
        title={t('ui.nav.usage')}
        description={
          mission
            ? t.rich('usage.ofMission', { name: mission.name, all: (text) => <TextLink href={page}>{text}</TextLink> })
            : t(role === 'member' ? 'usage.ofOwnMissions' : 'usage.ofWorkspace')
        }
        actions={
          usage.ok && (
            <DownloadLink name="exportUsage" query={filter}>
              {t('runs.export')}
            </DownloadLink>
          )
        }
      />
      <MonthCard of={{ missionId }} initial={month} />
      <Section title={t('ui.period.label')} actions={<PeriodFilter />}>
        {usage.ok ? (
          <UsageReport query={query} initial={usage.value} />
        ) : (
          <RefusedFilter message={usage.error.message} href={page} />
        )}
      </Section>
      <CapSection missionId={missionId} initial={caps} />
      <CurrencyNote />
    </>
  )
}
