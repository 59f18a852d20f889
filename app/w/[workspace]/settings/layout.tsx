import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import type { PageProps } from '@/app/read'
import { PageHeader } from '@/components/ui/page-header'
import { Tabs } from '@/components/ui/tabs'

const TABS = ['people', 'keys', 'providers', 'tool-servers', 'alerts', 'workspace'] as const

type LayoutProps = Pick<PageProps, 'params'> & { children: ReactNode }

export default async function SettingsLayout({ params, children }: LayoutProps): Promise<ReactNode> {
  const { workspace } = await params
  const t = await getTranslations()
  const tabs = TABS.map((tab) => ({ href: `/w/${workspace}/settings/${tab}`, label: t(`settings.tabs.${tab}`) }))
  return (
    <>
      <div className="flex flex-col gap-1">
        <PageHeader title={t('ui.nav.settings')} />
        <Tabs label={t('ui.nav.settings')} tabs={tabs} />
      </div>
      {children}
    </>
  )
}
