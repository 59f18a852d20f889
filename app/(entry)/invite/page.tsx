import type { ReactNode } from 'react'
import { filtersOf, type PageProps, titled } from '@/app/read'
import { redirectToSignIn } from '@/app/session'
import { accountStep } from '@/components/data/account-step'
import { InvitationForm } from '@/components/entry/invitation-form'
import { readChallenge, readOptions } from '../options'

export const generateMetadata = titled('signIn.invite.title')

export default async function InvitePage({ searchParams }: Pick<PageProps, 'searchParams'>): Promise<ReactNode> {
  const { token = '' } = await filtersOf(searchParams, ['token'])
  const { minPasswordLength, sso } = await readOptions()
  // Single sign-on comes back here, and may still owe a code.
  if (await readChallenge()) await redirectToSignIn()
  return (
    <InvitationForm
      token={token}
      sso={sso}
      check={await accountStep('readInvitation', { token })}
      minPasswordLength={minPasswordLength}
    />
  )
}
