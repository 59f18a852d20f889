import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { type PageProps, read, titled } from '@/app/read'
import { StatusBoard } from '@/components/status/status-board'
import { PageHeader } from '@/components/ui/page-header'

export const generateMetadata = titled('status.title')

export default async function StatusPage({ params }: PageProps): Promise<ReactNode> {
  const { workspace } = await params
  const t = await getTranslations('status')
  return (
    <>
      <PageHeader title={t('title')} description={t('description')} />
      <StatusBoard initial={await read(workspace, 'getStatus', {})} />
    </>
  )
}
