import type { Actor } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import type { Locale } from '@/lib/base/locale'
import type { Tx, User } from '@/lib/db/client'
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
  const [user] = await selectUser(studio.db, session.userId)
  if (!user) return null
  const { id, name, email, locale, twoFactorEnabled, memberships } = user
  return {
    user: { id, name, email },
    locale,
    workspaces: memberships.map(({ requireSecondFactor, ...membership }) => ({
      ...membership,
      ...(requireSecondFactor && !twoFactorEnabled && { needsSecondFactor: true as const }),
    })),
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

interface UserRow extends Pick<User, 'id' | 'name' | 'email' | 'twoFactorEnabled'> {
  locale: Locale
  memberships: (Membership & { requireSecondFactor: boolean })[]
}

/** One statement, since every page waits for it before it reads anything else. */
function selectUser(tx: Tx, userId: string): Promise<UserRow[]> {
  return tx.$queryRaw`
    SELECT id, name, email, locale, "twoFactorEnabled", (
      SELECT coalesce(json_agg(membership ORDER BY membership.name), '[]') FROM (
        SELECT w.id, w.slug, w.name, role, w."requireSecondFactor"
        FROM members JOIN workspaces w ON w.id = "workspaceId" WHERE "userId" = users.id) membership) AS memberships
    FROM users WHERE id = ${userId}`
}

export function networkOfVisit({ headers }: Pick<Visit, 'headers'>): string {
  return networkOf(clientAddress(headers))
}

/** Counts the wrong links and passwords that come from this client. */
export function guessesOf(visit: Visit): Counter {
  return ['guessFromAddress', networkOfVisit(visit)]
}
