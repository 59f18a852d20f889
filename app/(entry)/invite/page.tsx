import type { ReactNode } from 'react'
import { filtersOf, type PageProps, titled } from '@/app/read'
import { accountStep } from '@/components/data/account-step'
import { InvitationForm } from '@/components/entry/invitation-form'
import { readOptions } from '../options'

export const generateMetadata = titled('signIn.invite.title')

export default async function InvitePage({ searchParams }: Pick<PageProps, 'searchParams'>): Promise<ReactNode> {
  const { token = '' } = await filtersOf(searchParams, ['token'])
  const { minPasswordLength } = await readOptions()
  return (
    <InvitationForm
      token={token}
      check={await accountStep('readInvitation', { token })}
      minPasswordLength={minPasswordLength}
    />
  )
}
