import type { Actor, Role } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import type { Refusal } from '@/lib/base/refusal'
import type { Member, Tx, User } from '@/lib/db/client'
import type { Settings } from '@/lib/settings/settings'
import { passwordRefusal } from './password-rules'
import type { AccountAccess } from './sql'

export type MemberRow = Member & { user: User }

export async function findMember(tx: Tx, workspaceId: string, userId: string): Promise<MemberRow> {
  const member = await tx.member.findUnique({
    where: { workspaceId_userId: { workspaceId, userId } },
    include: { user: true },
  })
  if (!member) throw new StudioError('not_found', 'auth.noMember')
  return member
}

export function countAdmins(tx: Tx, workspaceId: string): Promise<number> {
  return tx.member.count({ where: { workspaceId, role: 'admin' } })
}

export function lastAdminRefusal(role: Role, adminCount: number): Refusal {
  return role === 'admin' && adminCount <= 1 ? new StudioError('conflict', 'auth.lastAdmin') : null
}

/**
 * Whoever holds a reset link holds the account, so an admin gets one only for an account that opens nothing but their
 * workspace. Anyone can be invited, so an invitation counts only for a former member whose account has lain unused
 * since. An API key needs no check, as it ends with its membership.
 */
export function adminMayReset(account: AccountAccess): boolean {
  if (account.isMemberElsewhere) return false
  if (account.isMember) return true
  return account.isInvited && account.wasRemoved && !account.isInvitedElsewhere && !account.isSignedIn
}

/** Says who can help instead, and nothing of where else someone who is not a member has been. */
export function resetRefusal(account: AccountAccess | undefined, settings: Pick<Settings, 'smtp' | 'sso'>): Refusal {
  const closed = passwordRefusal(settings, account?.providerIds)
  if (closed) return closed
  if (!account) return new StudioError('conflict', 'auth.noPasswordYet')
  if (adminMayReset(account)) return null
  const values = { email: account.email, isMember: String(account.isMember), canEmail: String(Boolean(settings.smtp)) }
  return new StudioError('forbidden', 'auth.resetElsewhere', { values })
}

/** An admin's own takes a code, or a stolen session or key would be enough to remove it. */
export function secondFactorResetRefusal(account: AccountAccess, { userId }: Pick<Actor, 'userId'>): Refusal {
  if (account.id === userId) return new StudioError('forbidden', 'auth.ownSecondFactor')
  if (adminMayReset(account)) return null
  return new StudioError('forbidden', 'auth.secondFactorElsewhere', { values: { email: account.email } })
}
