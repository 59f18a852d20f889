import type { ReactNode } from 'react'
import { filtersOf, type PageProps, titled } from '@/app/read'
import { FinishSignIn } from '@/components/tool-servers/finish-sign-in'

export const generateMetadata = titled('toolServers.title')

/** Where an authorisation server sends the admin back. */
export default async function SignInCallbackPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { state = '', ...answer } = await filtersOf(searchParams, ['state', 'code', 'iss', 'error'])
  return <FinishSignIn answer={{ state, ...answer }} />
}
