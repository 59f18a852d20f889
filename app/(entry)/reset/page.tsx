import { redirect } from 'next/navigation'
import type { ReactNode } from 'react'
import { filtersOf, type PageProps, titled } from '@/app/read'
import { accountStep } from '@/components/data/account-step'
import { NewPasswordForm, ResetRequestForm } from '@/components/entry/reset-forms'
import { readOptions } from '../options'

export const generateMetadata = titled('signIn.reset.title')

export default async function ResetPage({ searchParams }: Pick<PageProps, 'searchParams'>): Promise<ReactNode> {
  const { token } = await filtersOf(searchParams, ['token'])
  const { canEmail, minPasswordLength, sso } = await readOptions()
  if (!token && sso?.required) redirect('/sign-in')
  if (!token) return <ResetRequestForm canEmail={canEmail} />
  return (
    <NewPasswordForm
      token={token}
      check={await accountStep('readReset', { token })}
      minPasswordLength={minPasswordLength}
    />
  )
}
