import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { filtersOf, type PageProps, titled } from '@/app/read'
import { FinishSignIn } from '@/components/tool-servers/finish-sign-in'
import { PageHeader } from '@/components/ui/page-header'

export const generateMetadata = titled('toolServers.title')

/** Where an authorisation server sends the admin back. */
export default async function SignInCallbackPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { state = '', ...answer } = await filtersOf(searchParams, ['state', 'code', 'iss', 'error'])
  const t = await getTranslations('toolServers')
  return (
    <>
      <PageHeader title={t('title')} />
      <FinishSignIn answer={{ state, ...answer }} />
    </>
  )
}
