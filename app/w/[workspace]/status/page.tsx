import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { filtersOf, type PageProps, read, titled, tryRead } from '@/app/read'
import { Outages, WhyMissed } from '@/components/status/outages'
import { StatusBoard } from '@/components/status/status-board'
import { PageHeader } from '@/components/ui/page-header'
import type { OutageView } from '@/lib/workflows/reports/outage-schemas'

export const generateMetadata = titled('status.title')

/** A run that retention has removed has none, and the rest of the page is still of use. */
async function outagesOfRun(workspace: string, id: string): Promise<OutageView[]> {
  const run = await tryRead(workspace, 'getRun', { id })
  return run.ok ? (await read(workspace, 'listOutages', { at: run.value.dueAt })).items : []
}

export default async function StatusPage({ params, searchParams }: PageProps): Promise<ReactNode> {
  const { workspace } = await params
  const { cursor, run } = await filtersOf(searchParams, ['cursor', 'run'])
  const [t, status, outages, asked] = await Promise.all([
    getTranslations('status'),
    read(workspace, 'getStatus', {}),
    read(workspace, 'listOutages', { cursor }),
    run ? outagesOfRun(workspace, run) : null,
  ])
  return (
    <>
      <PageHeader title={t('title')} description={t('description')} />
      {asked && <WhyMissed outages={asked} />}
      <StatusBoard initial={status}>
        <Outages cursor={cursor} initial={outages} />
      </StatusBoard>
    </>
  )
}
