import { v7 as newId } from 'uuid'
import { StudioError } from '@/lib/base/errors'
import type { Locale } from '@/lib/base/locale'
import type { Tx, User } from '@/lib/db/client'
import { lockAccounts } from '@/lib/subjects/access/locks'
import { type Author, audit, type Change } from '@/lib/subjects/audit/record'
import type { AuthStudio } from '@/lib/subjects/auth/auth'
import { liftSignInLock } from '@/lib/subjects/auth/throttle'
import { PASSWORD_PROVIDER } from './password-rules'

export interface NewUser {
  id: string
  name: string
  email: string
  locale: Locale
  /** Absent for someone who comes through single sign-on. */
  passwordHash?: string
}

/** Slow on purpose, so call it before the transaction. */
export async function hashPassword(studio: AuthStudio, password: string): Promise<string> {
  return (await studio.auth.$context).password.hash(password)
}

/** Writes the rows of better-auth's own sign-up, but in the transaction that also gives the person a workspace. */
export async function createUser(tx: Tx, now: Date, { passwordHash, ...user }: NewUser): Promise<User> {
  await lockAccounts(tx)
  if (await tx.user.findUnique({ where: { email: user.email } })) {
    throw new StudioError('conflict', 'auth.emailTaken', { field: 'email', values: { email: user.email } })
  }
  // Someone who was invited may have tried to sign in first.
  await liftSignInLock(tx, user.email)
  const created = await tx.user.create({ data: { ...user, createdAt: now, updatedAt: now } })
  if (passwordHash) await storePassword(tx, now, user.id, passwordHash)
  return created
}

export async function storePassword(tx: Tx, now: Date, userId: string, password: string): Promise<void> {
  const key = { providerId: PASSWORD_PROVIDER, accountId: userId }
  await tx.account.upsert({
    where: { providerId_accountId: key },
    update: { password, updatedAt: now },
    create: { id: newId(), userId, ...key, password, createdAt: now, updatedAt: now },
  })
}

export function authorOf(user: Pick<User, 'id' | 'name'>): Author {
  return { userId: user.id, name: user.name, via: 'dashboard' }
}

export const OPERATOR: Author = { userId: null, name: 'Operator', via: 'host' }

/** An account belongs to no workspace, so what happens to it is written to each one that it can open. */
export async function auditAccount(
  tx: Tx,
  author: Author,
  now: Date,
  user: Pick<User, 'id' | 'name'>,
  change: Pick<Change, 'action' | 'details'>,
): Promise<void> {
  const memberships = await tx.member.findMany({ where: { userId: user.id }, select: { workspaceId: true } })
  const changes = memberships.map(({ workspaceId }) => ({
    ...change,
    workspaceId,
    subjectId: user.id,
    subjectName: user.name,
  }))
  await audit(tx, author, now, changes)
}
