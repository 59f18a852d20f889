import { z } from 'zod'
import { type Actor, requireAdmin } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import { type Page, readCursor, toPage } from '@/lib/base/paging'
import { inWords } from '@/lib/base/refusal'
import { DAY, later } from '@/lib/base/time'
import type { Commit, Created } from '@/lib/context/creation'
import type { Studio } from '@/lib/context/studio'
import type { Invitation, Prisma, Tx } from '@/lib/db/client'
import { audit, type Change } from '@/lib/subjects/audit/record'
import { newToken } from '@/lib/subjects/auth/tokens'
import { lockAsAdmin } from './authority'
import { MAYBE_EMAILED, mailInvitation, NOT_EMAILED } from './invitation-mail'
import { type RevocationReason, revokeResetLinks } from './links'
import { resetRefusal } from './member-rules'
import type { createInvitationSchema, InvitationView, listInvitationsSchema, NewInvitationView } from './schemas'
import { readAccountAccess } from './sql'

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
  return toPage(await toViews(studio, studio.db, actor, rows), limit, ({ email }) => email)
}

/** Inviting an address again replaces its earlier link. */
export async function createInvitation(
  studio: Studio,
  actor: Actor,
  { email, role, sendEmail }: z.output<typeof createInvitationSchema>,
  commit: Commit,
): Promise<NewInvitationView> {
  const { workspaceId } = actor
  const { token, hash } = newToken()
  const { secret: link, ...view } = await commit(async (tx) => {
    const now = studio.clock.now()
    await lockAsAdmin(tx, actor)
    if (await tx.member.findFirst({ where: { workspaceId, user: { email } } })) {
      throw new StudioError('conflict', 'auth.alreadyMember', { field: 'email', values: { email } })
    }
    await revokeInvitations(tx, actor, now, { email }, 'replaced')
    if ((await tx.invitation.count({ where: { workspaceId, expiresAt: { gt: now } } })) >= MAX_OPEN_INVITATIONS) {
      throw new StudioError('conflict', 'auth.tooManyInvitations', { values: { limit: MAX_OPEN_INVITATIONS } })
    }
    const issue = { tokenHash: hash, issuerId: actor.userId, invitedBy: actor.name }
    const row = await tx.invitation.create({
      data: { workspaceId, email, role, ...issue, createdAt: now, expiresAt: later(now, INVITATION_LIFETIME) },
    })
    await audit(tx, actor, now, [change('invitation.created', row)])
    return { ...(await toView(studio, tx, actor, row)), secret: `${studio.settings.url}/invite?token=${token}` }
  })
  const invitation = { ...view, link }
  return { ...invitation, ...(sendEmail ? await mailInvitation(studio, actor, invitation) : NOT_EMAILED) }
}

/** Sends no second email, and cannot tell what became of the first. */
export async function showNewInvitation(
  studio: Studio,
  actor: Actor,
  { id, secret }: Created,
): Promise<NewInvitationView> {
  requireAdmin(actor)
  const view = await toView(studio, studio.db, actor, await findInvitation(studio.db, actor, studio.clock.now(), id))
  return { ...view, link: secret as string, ...(studio.settings.smtp ? MAYBE_EMAILED : NOT_EMAILED) }
}

export async function revokeInvitation(studio: Studio, actor: Actor, { id }: { id: string }): Promise<{ id: string }> {
  await studio.db.$transaction(async (tx) => {
    const now = studio.clock.now()
    await lockAsAdmin(tx, actor)
    await findInvitation(tx, actor, now, id)
    await revokeInvitations(tx, actor, now, { id })
  })
  return { id }
}

/** The reset links that would have accepted them go too. Returns how many of the invitations were still open. */
export async function revokeInvitations(
  tx: Tx,
  actor: Actor,
  now: Date,
  filter: Prisma.InvitationWhereInput,
  reason?: RevocationReason,
): Promise<number> {
  const where = { ...filter, workspaceId: actor.workspaceId }
  const open = await tx.invitation.findMany({ where: { ...where, expiresAt: { gt: now } } })
  await tx.invitation.deleteMany({ where })
  const changes = open.map((row) => change('invitation.revoked', row, { invitedBy: row.invitedBy, reason }))
  await audit(tx, actor, now, changes)
  await revokeResetLinks(tx, actor, now, { user: { email: { in: open.map(({ email }) => email) } } }, reason)
  return open.length
}

export async function findInvitation(tx: Tx, { workspaceId }: Actor, now: Date, id: string): Promise<Invitation> {
  const invitation = await tx.invitation.findUnique({ where: { id, workspaceId, expiresAt: { gt: now } } })
  if (!invitation) throw new StudioError('not_found', 'auth.noInvitation')
  return invitation
}

function change(action: Change['action'], row: Invitation, details?: Change['details']): Change {
  const { workspaceId, id, email, role } = row
  return { workspaceId, action, subjectId: id, subjectName: email, details: { role, ...details } }
}

async function toView(studio: Studio, tx: Tx, actor: Actor, row: Invitation): Promise<InvitationView> {
  return (await toViews(studio, tx, actor, [row]))[0] as InvitationView
}

async function toViews(studio: Studio, tx: Tx, actor: Actor, rows: Invitation[]): Promise<InvitationView[]> {
  const emails = rows.map(({ email }) => email)
  const accounts = await readAccountAccess(tx, actor.workspaceId, studio.clock.now(), emails)
  return rows.map(({ id, email, role, invitedBy, createdAt, expiresAt }) => ({
    id,
    email,
    role,
    invitedBy,
    createdAt: createdAt.toISOString(),
    expiresAt: expiresAt.toISOString(),
    hasAccount: accounts.has(email),
    blocked: { resetPassword: inWords(resetRefusal(accounts.get(email), studio.settings), actor.locale) },
  }))
}
