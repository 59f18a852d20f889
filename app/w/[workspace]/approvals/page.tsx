import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { filtersOf, type PageProps, read, titled } from '@/app/read'
import { ApprovalsInbox } from '@/components/approvals/approvals-inbox'
import { Decisions } from '@/components/approvals/decisions'
import { PageHeader } from '@/components/ui/page-header'

export const generateMetadata = titled('approvals.title')

export default async function ApprovalsPage({ params, searchParams }: PageProps): Promise<ReactNode> {
  const { workspace } = await params
  const t = await getTranslations('approvals')
  const input = { forPerson: true, ...(await filtersOf(searchParams, ['cursor'])) } as const
  const [waiting, decided] = await Promise.all([
    read(workspace, 'listRuns', input),
    read(workspace, 'listDecisions', {}),
  ])
  return (
    <>
      <PageHeader title={t('title')} description={t('description')} />
      <ApprovalsInbox input={input} initial={waiting} />
      <Decisions initial={decided} />
    </>
  )
}
