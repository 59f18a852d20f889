import { v7 as newId } from 'uuid'
import { z } from 'zod'
import { parseInput } from '@/lib/api/input'
import { audit } from '@/lib/audit/record'
import { readSession, startSession } from '@/lib/auth/sessions'
import { throttleFailures } from '@/lib/auth/throttle'
import { hashToken } from '@/lib/auth/tokens'
import { nameSchema } from '@/lib/core/schemas'
import type { Studio } from '@/lib/core/studio'
import type { Invitation, User, Workspace } from '@/lib/db/client'
import { lockMembers } from '@/lib/db/sql/people'
import type { InvitationPreview, Landing } from './account-types'
import { deadLink } from './links'
import { checkPassword } from './passwords'
import { newPasswordSchema, passwordSchema } from './schemas'
import { authorOf, createUser, hashPassword, type NewUser } from './users'
import { guessesOf, type Outcome, type Visit } from './visitor'

interface Offer {
  invitation: Invitation
  workspace: Workspace
  account: User | null
  needs: InvitationPreview['needs']
}

interface Acceptance {
  token: string
  name?: string
  password?: string
}

export async function readInvitation(
  studio: Studio,
  visit: Visit,
  { token }: { token: string },
): Promise<Outcome<InvitationPreview>> {
  const { invitation, workspace, needs } = await findOffer(studio, visit, token)
  const { email, role, invitedBy } = invitation
  return { value: { workspaceName: workspace.name, email, role, invitedBy, needs } }
}

export async function acceptInvitation(studio: Studio, visit: Visit, input: Acceptance): Promise<Outcome<Landing>> {
  const offer = await findOffer(studio, visit, input.token)
  const { id, workspaceId, email, role, invitedBy } = offer.invitation
  const user = await identify(studio, visit, offer, input)
  await studio.db.$transaction(async (tx) => {
    const now = studio.clock.now()
    await lockMembers(tx, workspaceId)
    if ((await tx.invitation.deleteMany({ where: { id } })).count === 0) throw deadLink('invitation')
    if ('passwordHash' in user) await createUser(tx, now, user)
    await tx.member.create({ data: { workspaceId, userId: user.id, role, createdAt: now } })
    const details = { email, role, invitedBy }
    await audit(tx, authorOf(user), now, [
      { workspaceId, action: 'member.joined', subjectId: user.id, subjectName: user.name, details },
    ])
  })
  const cookies = offer.needs === 'none' ? [] : await startSession(studio, user.id)
  return { value: { workspace: offer.workspace.slug }, cookies }
}

/** The admin who made the link has seen it, so it never opens an existing account by itself. */
async function identify(studio: Studio, visit: Visit, offer: Offer, input: Acceptance): Promise<User | NewUser> {
  const { account, needs, invitation } = offer
  if (!account) {
    const { name, password } = parseInput(z.object({ name: nameSchema, password: newPasswordSchema }), input)
    const passwordHash = await hashPassword(studio, password)
    return { id: newId(), name, email: invitation.email, locale: visit.locale, passwordHash }
  }
  if (needs === 'password') {
    const { password } = parseInput(z.object({ password: passwordSchema }), input)
    await checkPassword(studio, visit, account, password, 'password')
  }
  return account
}

async function findOffer(studio: Studio, visit: Visit, token: string): Promise<Offer> {
  const { db } = studio
  const invitation = await throttleFailures(studio, [guessesOf(visit)], async () => {
    const where = { tokenHash: hashToken(token), expiresAt: { gt: studio.clock.now() } }
    const found = await db.invitation.findUnique({ where })
    if (!found) throw deadLink('invitation')
    return found
  })
  const workspace = await db.workspace.findUniqueOrThrow({ where: { id: invitation.workspaceId } })
  const account = await db.user.findUnique({ where: { email: invitation.email } })
  if (!account) return { invitation, workspace, account, needs: 'create' }
  const session = await readSession(studio, visit.headers)
  return { invitation, workspace, account, needs: session?.userId === account.id ? 'none' : 'password' }
}
