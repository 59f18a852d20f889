import { z } from 'zod'
import { audit } from '@/lib/audit/record'
import { type Actor, adminOnly } from '@/lib/core/actor'
import { containing, type Page, readCursor, toPage } from '@/lib/core/paging'
import { enforce, inWords } from '@/lib/core/refusal'
import type { Studio } from '@/lib/core/studio'
import type { Tx } from '@/lib/db/client'
import { countOwnedMissions } from '@/lib/db/sql/people'
import { lockAsAdmin } from './authority'
import { handOverMissions } from './hand-over'
import { revokeKeys } from './keys'
import { countAdmins, findMember, lastAdminRefusal, type MemberRow, resetRefusal, WITH_USER } from './member-rules'
import type { changeRoleSchema, listMembersSchema, MemberView, MeView, removeMemberSchema } from './schemas'

export async function getMe(studio: Studio, actor: Actor): Promise<MeView> {
  const { userId: id, name, role, locale } = actor
  const workspace = await studio.db.workspace.findUniqueOrThrow({
    where: { id: actor.workspaceId },
    select: { id: true, slug: true, name: true },
  })
  const user = id ? await studio.db.user.findUnique({ where: { id } }) : null
  const notAdmin = inWords(adminOnly(actor), actor.locale)
  const blocked = { managePeople: notAdmin, createAgentKey: notAdmin }
  return { id, name, email: user?.email ?? null, role, locale, workspace, blocked }
}

/** Open to every member, since owners choose co-owners from it. */
export async function listMembers(
  studio: Studio,
  actor: Actor,
  { search, limit, cursor }: z.output<typeof listMembersSchema>,
): Promise<Page<MemberView>> {
  const rows = await studio.db.member.findMany({
    where: {
      workspaceId: actor.workspaceId,
      user: {
        email: { gt: readCursor(cursor, z.string()) },
        ...(search && { OR: [{ name: containing(search) }, { email: containing(search) }] }),
      },
    },
    include: WITH_USER,
    orderBy: { user: { email: 'asc' } },
    take: limit + 1,
  })
  const page = toPage(rows, limit, ({ user }) => user.email)
  return { ...page, items: await toViews(studio.db, actor, page.items) }
}

export async function changeRole(
  studio: Studio,
  actor: Actor,
  { id, role, handTo }: z.output<typeof changeRoleSchema>,
): Promise<MemberView> {
  const { workspaceId } = actor
  return studio.db.$transaction(async (tx) => {
    const now = studio.clock.now()
    await lockAsAdmin(tx, actor)
    const member = await findMember(tx, workspaceId, id)
    if (role !== member.role) {
      await giveUpRole(tx, member)
      if (role === 'viewer') await handOverMissions(tx, actor, now, member.user, handTo)
      await tx.member.update({ where: { workspaceId_userId: { workspaceId, userId: id } }, data: { role } })
      const details = { role: { from: member.role, to: role } }
      await audit(tx, actor, now, [
        { workspaceId, action: 'member.role_changed', subjectId: id, subjectName: member.user.name, details },
      ])
    }
    const [view] = await toViews(tx, id === actor.userId ? { ...actor, role } : actor, [{ ...member, role }])
    return view as MemberView
  })
}

export async function removeMember(
  studio: Studio,
  actor: Actor,
  { id, handTo }: z.output<typeof removeMemberSchema>,
): Promise<{ id: string; missionsHandedOver: number }> {
  const { workspaceId } = actor
  return studio.db.$transaction(async (tx) => {
    const now = studio.clock.now()
    await lockAsAdmin(tx, actor)
    const member = await findMember(tx, workspaceId, id)
    const { user, role } = member
    await giveUpRole(tx, member)
    const missionsHandedOver = await handOverMissions(tx, actor, now, user, handTo)
    await revokeKeys(tx, actor, now, { referenceId: id })
    await tx.link.deleteMany({ where: { workspaceId, userId: id } })
    await tx.member.delete({ where: { workspaceId_userId: { workspaceId, userId: id } } })
    await tx.session.deleteMany({ where: { userId: id, user: { memberships: { none: {} } } } })
    const details = { email: user.email, role }
    await audit(tx, actor, now, [
      { workspaceId, action: 'member.removed', subjectId: id, subjectName: user.name, details },
    ])
    return { id, missionsHandedOver }
  })
}

/** A former admin may have kept the links that they made, and could come back in with one. */
async function giveUpRole(tx: Tx, { workspaceId, userId, role }: MemberRow): Promise<void> {
  enforce(lastAdminRefusal(role, await countAdmins(tx, workspaceId)))
  await tx.invitation.deleteMany({ where: { workspaceId, issuerId: userId } })
  await tx.link.deleteMany({ where: { workspaceId, issuerId: userId } })
}

async function toViews(tx: Tx, actor: Actor, rows: MemberRow[]): Promise<MemberView[]> {
  const adminCount = await countAdmins(tx, actor.workspaceId)
  const ids = rows.map(({ userId }) => userId)
  const owned = await countOwnedMissions(tx, actor.workspaceId, ids)
  const notAdmin = adminOnly(actor)
  return rows.map(({ user, role, createdAt }) => {
    const mustStay = inWords(notAdmin ?? lastAdminRefusal(role, adminCount), actor.locale)
    return {
      id: user.id,
      name: user.name,
      email: user.email,
      role,
      joinedAt: createdAt.toISOString(),
      isMe: user.id === actor.userId,
      missionCount: owned.get(user.id)?.all ?? 0,
      soleMissionCount: owned.get(user.id)?.sole ?? 0,
      blocked: {
        changeRole: mustStay,
        remove: mustStay,
        resetPassword: inWords(notAdmin ?? resetRefusal(user._count.memberships), actor.locale),
      },
    }
  })
}
