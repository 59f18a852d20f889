import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { titled } from '@/app/read'
import { requireSession } from '@/app/session'
import { NewWorkspaceForm } from '@/components/account/new-workspace-form'
import { EntryCard } from '@/components/entry/entry-card'

export const generateMetadata = titled('ui.frame.newWorkspace')

export default async function NewWorkspacePage(): Promise<ReactNode> {
  await requireSession()
  const t = await getTranslations()
  return (
    <EntryCard title={t('ui.frame.newWorkspace')} text={t('signIn.newWorkspace.text')}>
      <NewWorkspaceForm />
    </EntryCard>
  )
}
