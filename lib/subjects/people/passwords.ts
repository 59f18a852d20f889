import { invalid } from '@/lib/base/errors'
import { enforce } from '@/lib/base/refusal'
import type { Tx, User } from '@/lib/db/client'
import { lockAccounts } from '@/lib/subjects/access/locks'
import type { AuthStudio } from '@/lib/subjects/auth/auth'
import { readSession } from '@/lib/subjects/auth/sessions'
import { liftSignInLock, throttleFailures } from '@/lib/subjects/auth/throttle'
import { passwordRefusal, providerIdsOf } from './password-rules'
import { passwordAttempts } from './sign-in'
import { auditAccount, authorOf, hashPassword, storePassword } from './users'
import { type Outcome, signedOut, type Visit } from './visitor'

export async function checkPassword(
  studio: AuthStudio,
  visit: Visit,
  user: User,
  password: string,
  field: string,
): Promise<void> {
  await throttleFailures(studio, passwordAttempts(visit, user.email), async () => {
    const context = await studio.auth.$context
    const hash = (await context.internalAdapter.findCredentialAccount(user.id))?.password
    if (!hash || !(await context.password.verify({ hash, password }))) throw invalid(field, 'auth.wrongPassword')
  })
}

export async function changePassword(
  studio: AuthStudio,
  visit: Visit,
  input: { currentPassword: string; newPassword: string },
): Promise<Outcome<null>> {
  const session = await readSession(studio, visit.headers)
  if (!session) throw signedOut()
  const user = await studio.db.user.findUniqueOrThrow({ where: { id: session.userId } })
  await checkPassword(studio, visit, user, input.currentPassword, 'currentPassword')
  const hash = await hashPassword(studio, input.newPassword)
  await studio.db.$transaction(async (tx) => {
    const now = studio.clock.now()
    await lockAccounts(tx)
    enforce(passwordRefusal(studio.settings, await providerIdsOf(tx, user.id)))
    await replacePassword(tx, now, user, hash, session.id)
    await auditAccount(tx, authorOf(user), now, user, { action: 'account.password_changed' })
  })
  return { value: null }
}

/** Also ends the person's other sessions, revokes their links, and lifts any lock caused by wrong guesses. */
export async function replacePassword(
  tx: Tx,
  now: Date,
  { id: userId, email }: User,
  hash: string,
  keptSessionId?: string,
): Promise<void> {
  await storePassword(tx, now, userId, hash)
  await tx.session.deleteMany({ where: { userId, id: { not: keptSessionId } } })
  await tx.link.deleteMany({ where: { userId } })
  await liftSignInLock(tx, email)
}
