import { StudioError } from '@/lib/base/errors'
import { enforce } from '@/lib/base/refusal'
import type { Studio } from '@/lib/context/studio'
import type { Tx, User } from '@/lib/db/client'
import { lockAccounts } from '@/lib/subjects/access/locks'
import { type IssuedLink, issueLink } from './links'
import { PASSWORD_PROVIDER, passwordRefusal, providerIdsOf } from './password-rules'
import { removeSecondFactor } from './second-factor'
import { auditAccount, OPERATOR } from './users'

// What the operator, who can already read the whole database, does to an account from the host.

export function createOperatorResetLink(studio: Studio, address: string): Promise<IssuedLink> {
  return withAccount(studio, address, async (tx, now, user) => {
    enforce(passwordRefusal(studio.settings, await providerIdsOf(tx, user.id)))
    await auditAccount(tx, OPERATOR, now, user, { action: 'account.reset_link_created' })
    return issueLink(studio, tx, { kind: 'reset', userId: user.id })
  })
}

/** It stands in for the password or the provider, and not for the second factor. */
export function createOperatorSignInLink(studio: Studio, address: string): Promise<IssuedLink> {
  return withAccount(studio, address, async (tx, now, user) => {
    await auditAccount(tx, OPERATOR, now, user, { action: 'account.sign_in_link_created' })
    return issueLink(studio, tx, { kind: 'sign_in', userId: user.id })
  })
}

/** Returns whether there was one. */
export function resetSecondFactorAsOperator(studio: Studio, address: string): Promise<boolean> {
  return withAccount(studio, address, async (tx, now, user) => {
    if (user.twoFactorEnabled) await removeSecondFactor(tx, OPERATOR, now, user)
    return user.twoFactorEnabled
  })
}

/** For someone whom the provider now knows under a new identity. Returns whether the account was linked. */
export function unlinkSso(studio: Studio, address: string): Promise<boolean> {
  return withAccount(studio, address, async (tx, now, user) => {
    const { count } = await tx.account.deleteMany({
      where: { userId: user.id, providerId: { not: PASSWORD_PROVIDER } },
    })
    if (count === 0) return false
    await tx.session.deleteMany({ where: { userId: user.id } })
    await auditAccount(tx, OPERATOR, now, user, { action: 'account.sso_unlinked' })
    return true
  })
}

function withAccount<Value>(
  { db, clock }: Studio,
  address: string,
  work: (tx: Tx, now: Date, user: User) => Promise<Value>,
): Promise<Value> {
  const email = address.trim().toLowerCase()
  return db.$transaction(async (tx) => {
    await lockAccounts(tx)
    const user = await tx.user.findUnique({ where: { email } })
    if (!user) throw new StudioError('not_found', 'auth.noAccount', { values: { email } })
    return work(tx, clock.now(), user)
  })
}
