import { z } from 'zod'
import { audit, type Change } from '@/lib/audit/record'
import { newToken } from '@/lib/auth/tokens'
import { type Actor, requireAdmin } from '@/lib/core/actor'
import { StudioError } from '@/lib/core/errors'
import { type Page, readCursor, toPage } from '@/lib/core/paging'
import type { Studio } from '@/lib/core/studio'
import { DAY, later } from '@/lib/core/time'
import type { Invitation } from '@/lib/db/client'
import { lockAsAdmin } from './authority'
import type { createInvitationSchema, InvitationView, listInvitationsSchema } from './schemas'

const INVITATION_LIFETIME = 7 * DAY
const MAX_OPEN_INVITATIONS = 1000

export async function listInvitations(
  studio: Studio,
  actor: Actor,
  { limit, cursor }: z.output<typeof listInvitationsSchema>,
): Promise<Page<InvitationView>> {
  requireAdmin(actor)
  const rows = await studio.db.invitation.findMany({
    where: {
      workspaceId: actor.workspaceId,
      email: { gt: readCursor(cursor, z.string()) },
      expiresAt: { gt: studio.clock.now() },
    },
    orderBy: { email: 'asc' },
    take: limit + 1,
  })
  return toPage(rows.map(toView), limit, ({ email }) => email)
}

/** Inviting an address again replaces its earlier link. */
export async function createInvitation(
  studio: Studio,
  actor: Actor,
  { email, role }: z.output<typeof createInvitationSchema>,
): Promise<InvitationView & { link: string }> {
  const { workspaceId } = actor
  const { token, hash } = newToken()
  const row = await studio.db.$transaction(async (tx) => {
    const now = studio.clock.now()
    await lockAsAdmin(tx, actor)
    if (await tx.member.findFirst({ where: { workspaceId, user: { email } } })) {
      throw new StudioError('conflict', 'auth.alreadyMember', { field: 'email', values: { email } })
    }
    await tx.invitation.deleteMany({ where: { workspaceId, email } })
    if ((await tx.invitation.count({ where: { workspaceId, expiresAt: { gt: now } } })) >= MAX_OPEN_INVITATIONS) {
      throw new StudioError('conflict', 'auth.tooManyInvitations', { values: { limit: MAX_OPEN_INVITATIONS } })
    }
    const issue = { tokenHash: hash, issuerId: actor.userId, invitedBy: actor.name }
    const invitation = await tx.invitation.create({
      data: { workspaceId, email, role, ...issue, createdAt: now, expiresAt: later(now, INVITATION_LIFETIME) },
    })
    await audit(tx, actor, now, [change('invitation.created', invitation)])
    return invitation
  })
  return { ...toView(row), link: `${studio.settings.url}/invite?token=${token}` }
}

export async function revokeInvitation(studio: Studio, actor: Actor, { id }: { id: string }): Promise<{ id: string }> {
  await studio.db.$transaction(async (tx) => {
    await lockAsAdmin(tx, actor)
    const invitation = await tx.invitation.findUnique({ where: { id, workspaceId: actor.workspaceId } })
    if (!invitation) throw new StudioError('not_found', 'auth.noInvitation')
    await tx.invitation.deleteMany({ where: { id } })
    await audit(tx, actor, studio.clock.now(), [change('invitation.revoked', invitation)])
  })
  return { id }
}

function change(action: Change['action'], { workspaceId, id, email, role }: Invitation): Change {
  return { workspaceId, action, subjectId: id, subjectName: email, details: { role } }
}

function toView({ id, email, role, invitedBy, createdAt, expiresAt }: Invitation): InvitationView {
  return { id, email, role, invitedBy, createdAt: createdAt.toISOString(), expiresAt: expiresAt.toISOString() }
}
