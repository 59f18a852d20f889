import type { ReactNode } from 'react'
import { readOptions } from '@/app/(entry)/options'
import { filtersOf, type PageProps, read, titled } from '@/app/read'
import { Invitations } from '@/components/settings/invitations'
import { Members } from '@/components/settings/members'
import { SignInSettings } from '@/components/settings/sign-in-policy'
import { MAX_PAGE_SIZE } from '@/lib/base/page-size'

export const generateMetadata = titled('settings.tabs.people')

export default async function PeoplePage({ params, searchParams }: PageProps): Promise<ReactNode> {
  const { workspace } = await params
  const filters = await filtersOf(searchParams, ['search', 'cursor'])
  const { blocked } = await read(workspace, 'getMe', {})
  const members = await read(workspace, 'listMembers', filters)
  const invitations = blocked.managePeople ? null : await read(workspace, 'listInvitations', { limit: MAX_PAGE_SIZE })
  const policy = blocked.managePeople ? null : await read(workspace, 'getSignInPolicy', {})
  const { canEmail } = await readOptions()
  return (
    <>
      <Members members={members} whyNotManage={blocked.managePeople} canEmail={canEmail} />
      {invitations && invitations.items.length > 0 && <Invitations invitations={invitations} />}
      {policy && <SignInSettings policy={policy} />}
    </>
  )
}
