import { cookies } from 'next/headers'
import { getTimeZone } from 'next-intl/server'
import type { ReactNode } from 'react'
import { filtersOf, type PageProps, read, titled } from '@/app/read'
import { PREFERENCE_COOKIES } from '@/components/frame/preferences'
import { OverviewBoard } from '@/components/overview/overview-board'
import { OVERVIEW_PERIODS, type OverviewPeriod } from '@/lib/workflows/reports/overview-periods'

export const generateMetadata = titled('overview.title')

function asPeriod(text: string | undefined): OverviewPeriod | undefined {
  return OVERVIEW_PERIODS.find((period) => period === text)
}

export default async function OverviewPage({ params, searchParams }: PageProps): Promise<ReactNode> {
  const { workspace } = await params
  const asked = (await filtersOf(searchParams, ['period'])).period
  const remembered = (await cookies()).get(PREFERENCE_COOKIES.overviewPeriod)?.value
  const input = { timezone: await getTimeZone(), period: asPeriod(asked) ?? asPeriod(remembered) ?? 'visit' }
  return <OverviewBoard input={input} initial={await read(workspace, 'getOverview', input)} />
}
