import { redirect } from 'next/navigation'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { filtersOf, type PageProps, titled } from '@/app/read'
import { currentSession } from '@/app/session'
import { EntryCard } from '@/components/entry/entry-card'
import { returnPath } from '@/components/entry/landing'
import { SignInForm } from '@/components/entry/sign-in-form'
import { readOptions } from '../options'

export const generateMetadata = titled('signIn.title')

export default async function SignInPage({ searchParams }: Pick<PageProps, 'searchParams'>): Promise<ReactNode> {
  const next = returnPath((await filtersOf(searchParams, ['next'])).next)
  if (await currentSession()) redirect(next)
  const t = await getTranslations('signIn.needsSetup')
  const { needsSetup } = await readOptions()
  return needsSetup ? <EntryCard title={t('title')} text={t('text')} /> : <SignInForm next={next} />
}
