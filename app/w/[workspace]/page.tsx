import { getTimeZone } from 'next-intl/server'
import type { ReactNode } from 'react'
import { type PageProps, read, titled } from '@/app/read'
import { OverviewBoard } from '@/components/overview/overview-board'

export const generateMetadata = titled('overview.title')

export default async function OverviewPage({ params }: PageProps): Promise<ReactNode> {
  const { workspace } = await params
  const input = { timezone: await getTimeZone() }
  return <OverviewBoard input={input} initial={await read(workspace, 'getOverview', input)} />
}
