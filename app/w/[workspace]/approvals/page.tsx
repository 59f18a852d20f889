import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { filtersOf, type PageProps, read, titled } from '@/app/read'
import { ApprovalsInbox } from '@/components/runs/approvals-inbox'
import { PageHeader } from '@/components/ui/page-header'

export const generateMetadata = titled('approvals.title')

export default async function ApprovalsPage({ params, searchParams }: PageProps): Promise<ReactNode> {
  const { workspace } = await params
  const t = await getTranslations('approvals')
  const input = { state: 'pending_approval', ...(await filtersOf(searchParams, ['cursor'])) } as const
  return (
    <>
      <PageHeader title={t('title')} description={t('description')} />
      <ApprovalsInbox input={input} initial={await read(workspace, 'listRuns', input)} />
    </>
  )
}
