import type { ReactNode } from 'react'
import { filtersOf, type PageProps, titled } from '@/app/read'
import { SignInByLink } from '@/components/entry/sign-in-form'

export const generateMetadata = titled('signIn.title')

export default async function SignInLinkPage({ searchParams }: Pick<PageProps, 'searchParams'>): Promise<ReactNode> {
  const { token = '' } = await filtersOf(searchParams, ['token'])
  return <SignInByLink token={token} />
}
