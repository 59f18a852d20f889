import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { type PageProps, read, titled } from '@/app/read'
import { CurrencySettings } from '@/components/settings/currency'
import { Freeze } from '@/components/settings/freeze'
import { RenameWorkspace } from '@/components/settings/rename-workspace'
import { Card } from '@/components/ui/card'
import { Description, DescriptionList } from '@/components/ui/description-list'
import { PageHeader } from '@/components/ui/page-header'

export const generateMetadata = titled('settings.tabs.workspace')

export default async function WorkspacePage({ params }: PageProps): Promise<ReactNode> {
  const workspace = await read((await params).workspace, 'getWorkspace', {})
  const { role } = await read(workspace.slug, 'getMe', {})
  const t = await getTranslations()
  const whyNot = role === 'admin' ? null : t('errors.adminOnly')
  return (
    <>
      <PageHeader
        title={t('settings.tabs.workspace')}
        description={t('settings.workspaceText')}
        actions={<RenameWorkspace name={workspace.name} whyNot={whyNot} />}
      />
      <Card>
        <DescriptionList>
          <Description term={t('signIn.newWorkspace.name')}>{workspace.name}</Description>
          <Description term={t('signIn.newWorkspace.slug')}>
            <code>{workspace.slug}</code>
          </Description>
        </DescriptionList>
      </Card>

      <CurrencySettings whyNot={whyNot} />
      <Freeze initial={workspace} whyNot={whyNot} />
    </>
  )
}
