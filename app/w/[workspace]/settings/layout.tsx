import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { PageHeader } from '@/components/ui/page-header'

export default async function SettingsLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const t = await getTranslations('ui.nav')
  return (
    <>
      <PageHeader title={t('settings')} />
      {children}
    </>
  )
}
