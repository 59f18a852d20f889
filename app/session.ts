import { headers } from 'next/headers'
import { notFound, redirect } from 'next/navigation'
import { cache } from 'react'
import { getRuntime, type Membership, type SignedIn } from '@/lib/server/runtime'
import { PATH_HEADER } from './request-names'

export const currentSession = cache(async (): Promise<SignedIn | null> => {
  const requestHeaders = await headers()
  return getRuntime().signedIn(requestHeaders)
})

/** Sends the visitor to sign in, and then back to the page that they asked for. */
export async function redirectToSignIn(): Promise<never> {
  const next = (await headers()).get(PATH_HEADER) ?? '/'
  redirect(next === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next })}`)
}

export async function requireSession(): Promise<SignedIn> {
  return (await currentSession()) ?? redirectToSignIn()
}

/** Sends a member whom the workspace shuts out to the page on which they set up a second factor. */
export async function requireMembership(workspace: string): Promise<Membership> {
  const membership = (await requireSession()).workspaces.find(({ slug }) => slug === workspace) ?? notFound()
  return membership.needsSecondFactor ? redirect('/account') : membership
}
