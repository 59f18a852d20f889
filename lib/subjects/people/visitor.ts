import type { Actor } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import type { Locale } from '@/lib/base/locale'
import type { Tx } from '@/lib/db/client'
import { clientAddress } from '@/lib/net/client-address'
import type { AuthStudio } from '@/lib/subjects/auth/auth'
import type { Cookie } from '@/lib/subjects/auth/cookie'
import { readSession } from '@/lib/subjects/auth/sessions'
import { type Counter, networkOf } from '@/lib/subjects/auth/throttle'
import type { Membership, SignedIn } from './account-types'

/** A request from a browser, signed in or not. */
export interface Visit {
  headers: Headers
  locale: Locale
}

/** What an account step returns. */
export interface Outcome<Value> {
  value: Value
  cookies?: Cookie[]
}

/** Memberships are read on every request, so a removal or a new role holds at once. */
export async function readSignedIn(studio: AuthStudio, headers: Headers): Promise<SignedIn | null> {
  const session = await readSession(studio, headers)
  if (!session) return null
  const { id, name, email, locale, twoFactorEnabled } = await studio.db.user.findUniqueOrThrow({
    where: { id: session.userId },
  })
  return {
    user: { id, name, email },
    locale: locale as Locale,
    workspaces: await membershipsOf(studio.db, id, twoFactorEnabled),
  }
}

export async function requireSignedIn(studio: AuthStudio, headers: Headers): Promise<SignedIn> {
  const signedIn = await readSignedIn(studio, headers)
  if (!signedIn) throw signedOut()
  return signedIn
}

export function signedOut(): StudioError {
  return new StudioError('unauthenticated', 'auth.signedOut')
}

export function needsSecondFactor(): StudioError {
  return new StudioError('forbidden', 'auth.needsSecondFactor')
}

export async function requireActor(
  studio: AuthStudio,
  { headers, locale }: Visit,
  workspaceSlug: string,
): Promise<Actor> {
  return actorOf(await requireSignedIn(studio, headers), locale, workspaceSlug)
}

export function actorOf({ user, workspaces }: SignedIn, locale: Locale, workspaceSlug: string): Actor {
  const workspace = workspaces.find(({ slug }) => slug === workspaceSlug)
  if (!workspace) throw new StudioError('not_found', 'auth.noWorkspace')
  if (workspace.needsSecondFactor) throw needsSecondFactor()
  const { id: workspaceId, role } = workspace
  return { workspaceId, workspaceSlug, userId: user.id, name: user.name, role, locale, via: 'dashboard' }
}

async function membershipsOf(tx: Tx, userId: string, hasSecondFactor: boolean): Promise<Membership[]> {
  const rows = await tx.member.findMany({
    where: { userId },
    select: { role: true, workspace: { select: { id: true, slug: true, name: true, requireSecondFactor: true } } },
    orderBy: { workspace: { name: 'asc' } },
  })
  return rows.map(({ role, workspace: { requireSecondFactor, ...workspace } }) => ({
    ...workspace,
    role,
    ...(requireSecondFactor && !hasSecondFactor && { needsSecondFactor: true as const }),
  }))
}

export function networkOfVisit({ headers }: Pick<Visit, 'headers'>): string {
  return networkOf(clientAddress(headers))
}

/** Counts the wrong links and passwords that come from this client. */
export function guessesOf(visit: Visit): Counter {
  return ['guessFromAddress', networkOfVisit(visit)]
}
