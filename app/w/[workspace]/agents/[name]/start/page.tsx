import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { filtersOf, type PageProps, read, titled } from '@/app/read'
import { StartNowForm } from '@/components/start-form/start-now-form'
import { PageHeader } from '@/components/ui/page-header'
import { missionToOffer } from '../../../schedules/mission-to-offer'

export const generateMetadata = titled('editor.start.submit')

export default async function StartNowPage({ params, searchParams }: PageProps<'name'>): Promise<ReactNode> {
  const { workspace, name } = await params
  const t = await getTranslations()
  const agent = await read(workspace, 'getAgent', { name: decodeURIComponent(name) })
  const { mission } = await filtersOf(searchParams, ['mission'])
  return (
    <>
      <PageHeader
        title={t('editor.start.submit')}
        breadcrumbs={[
          { href: `/w/${workspace}/agents`, label: t('ui.nav.agents') },
          { href: `/w/${workspace}/agents/${name}`, label: agent.displayName },
        ]}
        description={t('editor.start.description')}
      />
      <StartNowForm agent={agent} mission={await missionToOffer(workspace, mission)} />
    </>
  )
}
