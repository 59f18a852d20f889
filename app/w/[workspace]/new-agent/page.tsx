import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { type PageProps, titled } from '@/app/read'
import { NewAgent } from '@/components/new-agent/new-agent'
import { PageHeader } from '@/components/ui/page-header'

export const generateMetadata = titled('agents.flow.title')

export default async function NewAgentPage({ params }: PageProps): Promise<ReactNode> {
  const { workspace } = await params
  const t = await getTranslations()
  return (
    <>
      <PageHeader
        title={t('agents.flow.title')}
        description={t('agents.flow.intro')}
        breadcrumbs={[{ href: `/w/${workspace}/agents`, label: t('ui.nav.agents') }]}
      />
      <NewAgent />
    </>
  )
}
