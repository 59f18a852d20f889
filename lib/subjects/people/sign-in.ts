import { StudioError } from '@/lib/base/errors'
import { enforce } from '@/lib/base/refusal'
import type { Studio } from '@/lib/context/studio'
import type { Tx, User } from '@/lib/db/client'
import { lockAccounts } from '@/lib/subjects/access/locks'
import type { AuthStudio } from '@/lib/subjects/auth/auth'
import type { SignInMethod } from '@/lib/subjects/auth/session-rules'
import { endSession, startSession, startSessionByPassword } from '@/lib/subjects/auth/sessions'
import { type Counter, throttleFailures } from '@/lib/subjects/auth/throttle'
import type { CodeKind } from '@/lib/subjects/auth/totp'
import type { Landing } from './account-types'
import { findLink, spendLink } from './links'
import { passwordHashOf, passwordRefusal } from './password-rules'
import { auditAccount, authorOf } from './users'
import { guessesOf, networkOfVisit, type Outcome, readSignedIn, type Visit } from './visitor'

/** The tight limit is per client, so that a stranger's guesses do not lock the account's owner out. */
export function passwordAttempts(visit: Visit, email: string): Counter[] {
  return [['passwordFromAddress', email, networkOfVisit(visit)], guessesOf(visit), ['passwordOfAccount', email]]
}

export async function signIn(
  studio: AuthStudio,
  visit: Visit,
  { email, password }: { email: string; password: string },
): Promise<Outcome<Landing>> {
  enforce(passwordRefusal(studio.settings))
  const hash = await passwordHashOf(studio.db, email)
  const { userId, token, cookies } = await throttleFailures(studio, passwordAttempts(visit, email), async () => {
    const session = await startSessionByPassword(studio, email, password)
    if (!session) throw new StudioError('unauthenticated', 'auth.wrongCredentials')
    return session
  })
  const isCurrent = await studio.db.$transaction(async (tx) => {
    // Checking a password is slow. A change to it meanwhile ended every session but this one, which did not exist yet.
    await lockAccounts(tx)
    if ((await passwordHashOf(tx, email)) !== hash) {
      await tx.session.deleteMany({ where: { token } })
      return false
    }
    await recordSignIn(tx, studio.clock.now(), await tx.user.findUniqueOrThrow({ where: { id: userId } }), 'password')
    return true
  })
  if (!isCurrent) throw new StudioError('conflict', 'auth.passwordJustChanged')
  return { value: await landingOf(studio, userId), cookies }
}

/** Someone who has a second factor has not signed in until they have given a code. */
export async function recordSignIn(
  tx: Tx,
  now: Date,
  user: User,
  method: SignInMethod,
  code?: CodeKind,
): Promise<void> {
  if (user.twoFactorEnabled && !code) return
  const details = {
    ...(method === 'sso' && { bySso: true }),
    ...(method === 'host' && { byOperatorLink: true }),
    ...(code === 'recovery' && { byRecoveryCode: true }),
  }
  await auditAccount(tx, authorOf(user), now, user, { action: 'account.signed_in', details })
}

export async function signInByLink(
  studio: AuthStudio,
  visit: Visit,
  { token }: { token: string },
): Promise<Outcome<Landing>> {
  const link = await findLink(studio, visit, 'sign_in', token)
  const user = link.user as User
  await studio.db.$transaction(async (tx) => {
    await spendLink(tx, link)
    await recordSignIn(tx, studio.clock.now(), user, 'host')
  })
  return { value: await landingOf(studio, user.id), cookies: await startSession(studio, user.id, 'host') }
}

export async function signOut(studio: AuthStudio, visit: Visit): Promise<Outcome<null>> {
  const user = (await readSignedIn(studio, visit.headers))?.user
  const cookies = await endSession(studio, visit.headers)
  if (user) await auditAccount(studio.db, authorOf(user), studio.clock.now(), user, { action: 'account.signed_out' })
  return { value: null, cookies }
}

export async function landingOf(studio: Studio, userId: string): Promise<Landing> {
  const first = await studio.db.workspace.findFirst({
    where: { members: { some: { userId } } },
    orderBy: { name: 'asc' },
  })
  return { workspace: first?.slug ?? null }
}
