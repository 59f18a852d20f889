import type { Role } from '@/lib/core/actor'
import { StudioError } from '@/lib/core/errors'
import type { Refusal } from '@/lib/core/refusal'
import type { Prisma, Tx } from '@/lib/db/client'

export const WITH_USER = { user: { include: { _count: { select: { memberships: true } } } } } as const

export type MemberRow = Prisma.MemberGetPayload<{ include: typeof WITH_USER }>

export async function findMember(tx: Tx, workspaceId: string, userId: string): Promise<MemberRow> {
  const member = await tx.member.findUnique({
    where: { workspaceId_userId: { workspaceId, userId } },
    include: WITH_USER,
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

/** Whoever holds a reset link holds the account, so an admin gets none that would open another workspace. */
export function resetRefusal(membershipCount: number): Refusal {
  return membershipCount > 1 ? new StudioError('forbidden', 'auth.resetElsewhere') : null
}
