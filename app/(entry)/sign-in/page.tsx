import { redirect } from 'next/navigation'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { filtersOf, type PageProps, titled } from '@/app/read'
import { currentSession } from '@/app/session'
import { ChallengeForm } from '@/components/entry/challenge-form'
import { EntryCard } from '@/components/entry/entry-card'
import { returnPath } from '@/components/entry/landing'
import { SignInForm } from '@/components/entry/sign-in-form'
import { SSO_PROBLEMS } from '@/lib/subjects/auth/sso-problems'
import { readChallenge, readOptions } from '../options'

export const generateMetadata = titled('signIn.title')

export default async function SignInPage({ searchParams }: Pick<PageProps, 'searchParams'>): Promise<ReactNode> {
  const query = await filtersOf(searchParams, ['next', 'problem'])
  const next = returnPath(query.next)
  const problem = SSO_PROBLEMS.find((known) => known === query.problem)
  // Going back to the provider's answer, which is spent, is no problem for someone whom it has signed in.
  if ((!problem || problem === 'expired') && (await currentSession())) redirect(next)
  const challenge = await readChallenge()
  if (challenge) return <ChallengeForm email={challenge.email} next={next} />
  const t = await getTranslations('signIn.needsSetup')
  const { needsSetup, sso } = await readOptions()
  if (needsSetup) return <EntryCard title={t('title')} text={t('text')} />
  return <SignInForm next={next} sso={sso} problem={problem} />
}
