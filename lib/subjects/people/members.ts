import { z } from 'zod'
import { type Actor, adminOnly } from '@/lib/base/actor'
import { mergeEdit } from '@/lib/base/edit'
import { containing, type Page, readCursor, toPage } from '@/lib/base/paging'
import { enforce, inWords } from '@/lib/base/refusal'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { audit } from '@/lib/subjects/audit/record'
import { lockAsAdmin } from './authority'
import { handOverMissions } from './hand-over'
import { revokeInvitations } from './invitations'
import { revokeKeys } from './keys'
import { revokeResetLinks } from './links'
import { type Losses, lossesOn } from './losses'
import {
  countAdmins,
  findMember,
  lastAdminRefusal,
  type MemberRow,
  resetRefusal,
  secondFactorResetRefusal,
} from './member-rules'
import type { changeRoleSchema, Departure, listMembersSchema, MemberView, MeView, removeMemberSchema } from './schemas'
import { type AccountAccess, countOwnedMissions, readAccountAccess } from './sql'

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
    include: { user: true },
    orderBy: { user: { email: 'asc' } },
    take: limit + 1,
  })
  const page = toPage(rows, limit, ({ user }) => user.email)
  return { ...page, items: await toViews(studio, studio.db, actor, page.items) }
}

export async function getMember(studio: Studio, actor: Actor, { id }: { id: string }): Promise<MemberView> {
  const [view] = await toViews(studio, studio.db, actor, [await findMember(studio.db, actor.workspaceId, id)])
  return view as MemberView
}

export async function changeRole(
  studio: Studio,
  actor: Actor,
  { id, handTo, base, ...edit }: z.output<typeof changeRoleSchema>,
): Promise<MemberView & Departure> {
  const { workspaceId } = actor
  return studio.db.$transaction(async (tx) => {
    const now = studio.clock.now()
    await lockAsAdmin(tx, actor)
    const member = await findMember(tx, workspaceId, id)
    const { role = member.role } = mergeEdit(edit, base, member)
    let departure: Departure = { missionsHandedOver: 0, invitationsRevoked: 0 }
    if (role !== member.role) {
      departure = await giveUpRole(tx, actor, now, member, lossesOn(role), handTo)
      await tx.member.update({ where: { workspaceId_userId: { workspaceId, userId: id } }, data: { role } })
      const details = { role: { from: member.role, to: role } }
      await audit(tx, actor, now, [
        { workspaceId, action: 'member.role_changed', subjectId: id, subjectName: member.user.name, details },
      ])
    }
    const [view] = await toViews(studio, tx, id === actor.userId ? { ...actor, role } : actor, [{ ...member, role }])
    return { ...(view as MemberView), ...departure }
  })
}

export async function removeMember(
  studio: Studio,
  actor: Actor,
  { id, handTo }: z.output<typeof removeMemberSchema>,
): Promise<{ id: string } & Departure> {
  const { workspaceId } = actor
  return studio.db.$transaction(async (tx) => {
    const now = studio.clock.now()
    await lockAsAdmin(tx, actor)
    const member = await findMember(tx, workspaceId, id)
    const { user, role } = member
    const departure = await giveUpRole(tx, actor, now, member, lossesOn('removal'), handTo)
    await revokeKeys(tx, actor, now, { referenceId: id })
    await revokeResetLinks(tx, actor, now, { userId: id }, 'member_removed')
    await tx.member.delete({ where: { workspaceId_userId: { workspaceId, userId: id } } })
    await tx.session.deleteMany({ where: { userId: id, user: { memberships: { none: {} } } } })
    const details = { email: user.email, role }
    await audit(tx, actor, now, [
      { workspaceId, action: 'member.removed', subjectId: id, subjectName: user.name, details },
    ])
    return { id, ...departure }
  })
}

async function giveUpRole(
  tx: Tx,
  actor: Actor,
  now: Date,
  { user, role }: MemberRow,
  losses: Losses,
  handTo: string | undefined,
): Promise<Departure> {
  enforce(lastAdminRefusal(role, await countAdmins(tx, actor.workspaceId)))
  const missionsHandedOver = losses.missions ? await handOverMissions(tx, actor, now, user, handTo) : 0
  if (!losses.links) return { missionsHandedOver, invitationsRevoked: 0 }
  const made = { issuerId: user.id }
  await revokeResetLinks(tx, actor, now, made, 'admin_left')
  return { missionsHandedOver, invitationsRevoked: await revokeInvitations(tx, actor, now, made, 'admin_left') }
}

async function toViews(studio: Studio, tx: Tx, actor: Actor, rows: MemberRow[]): Promise<MemberView[]> {
  const { workspaceId, locale } = actor
  const now = studio.clock.now()
  const ids = rows.map(({ userId }) => userId)
  const emails = rows.map(({ user }) => user.email)
  const notAdmin = adminOnly(actor)
  const adminCount = await countAdmins(tx, workspaceId)
  const owned = await countOwnedMissions(tx, workspaceId, ids)
  const accounts = await readAccountAccess(tx, workspaceId, now, emails)
  const made = { workspaceId, issuerId: { in: notAdmin ? [] : ids }, expiresAt: { gt: now } }
  const invitations = await tx.invitation.findMany({ where: made, orderBy: { email: 'asc' } })
  const resetLinks = await tx.link.groupBy({ by: ['issuerId'], where: made, _count: true })
  return rows.map(({ user, role, createdAt }) => {
    const mustStay = inWords(notAdmin ?? lastAdminRefusal(role, adminCount), locale)
    const account = accounts.get(user.email) as AccountAccess
    return {
      id: user.id,
      name: user.name,
      email: user.email,
      role,
      joinedAt: createdAt.toISOString(),
      isMe: user.id === actor.userId,
      hasSecondFactor: notAdmin ? null : user.twoFactorEnabled,
      missionCount: owned.get(user.id)?.all ?? 0,
      soleMissionCount: owned.get(user.id)?.sole ?? 0,
      invitedEmails: invitations.filter(({ issuerId }) => issuerId === user.id).map(({ email }) => email),
      resetLinkCount: resetLinks.find(({ issuerId }) => issuerId === user.id)?._count ?? 0,
      blocked: {
        changeRole: mustStay,
        remove: mustStay,
        resetPassword: inWords(notAdmin ?? resetRefusal(account, studio.settings), locale),
        resetSecondFactor: inWords(notAdmin ?? secondFactorResetRefusal(account, actor), locale),
      },
    }
  })
}
