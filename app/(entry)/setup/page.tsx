import type { ReactNode } from 'react'
import { filtersOf, type PageProps, titled } from '@/app/read'
import { accountStep } from '@/components/data/account-step'
import { SetupForm } from '@/components/entry/setup-form'
import { readOptions } from '../options'

export const generateMetadata = titled('signIn.setup.title')

export default async function SetupPage({ searchParams }: Pick<PageProps, 'searchParams'>): Promise<ReactNode> {
  const { token = '' } = await filtersOf(searchParams, ['token'])
  const { minPasswordLength } = await readOptions()
  return (
    <SetupForm token={token} check={await accountStep('readSetup', { token })} minPasswordLength={minPasswordLength} />
  )
}
