import { v7 as newId } from 'uuid'
import { z } from 'zod'
import { StudioError } from '@/lib/base/errors'
import { parseInput } from '@/lib/base/input'
import { nameSchema } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import type { Invitation, Tx, User, Workspace } from '@/lib/db/client'
import { lockAccounts, lockMembers } from '@/lib/subjects/access/locks'
import { audit } from '@/lib/subjects/audit/record'
import type { AuthStudio } from '@/lib/subjects/auth/auth'
import { startSession } from '@/lib/subjects/auth/sessions'
import { throttleFailures } from '@/lib/subjects/auth/throttle'
import { hashToken } from '@/lib/subjects/auth/tokens'
import type { InvitationPreview, Landing } from './account-types'
import { deadLink } from './links'
import { adminMayReset } from './member-rules'
import { passwordHashOf, passwordRefusal, providerIdsOf } from './password-rules'
import { checkPassword } from './passwords'
import { newPasswordSchema, passwordSchema } from './schemas'
import { readAccountAccess } from './sql'
import { authorOf, createUser, hashPassword, type NewUser } from './users'
import { guessesOf, type Outcome, readSignedIn, type Visit } from './visitor'

interface Offer {
  invitation: Invitation
  workspace: Workspace
  account: User | null
  passwordHash: string | null
  needs: InvitationPreview['needs']
  signedInAs: string | null
}

interface Acceptance {
  token: string
  name?: string
  password?: string
}

export async function readInvitation(
  studio: AuthStudio,
  visit: Visit,
  { token }: { token: string },
): Promise<Outcome<InvitationPreview>> {
  const { invitation, workspace, needs, signedInAs } = await findOffer(studio, visit, token)
  const { email, role, invitedBy } = invitation
  return {
    value: {
      workspaceName: workspace.name,
      email,
      role,
      invitedBy,
      needs,
      signedInAs,
      resetBy: await whoResets(studio, invitation),
    },
  }
}

export async function acceptInvitation(studio: AuthStudio, visit: Visit, input: Acceptance): Promise<Outcome<Landing>> {
  const offer = await findOffer(studio, visit, input.token)
  const { invitation } = offer
  const user = await identify(studio, visit, offer, input)
  await studio.db.$transaction(async (tx) => {
    const now = studio.clock.now()
    await lockMembers(tx, invitation.workspaceId)
    await lockAccounts(tx)
    if (!(await tx.invitation.findUnique({ where: { id: invitation.id } }))) throw deadLink('invitation')
    if (!('createdAt' in user)) await createUser(tx, now, user)
    // Otherwise another workspace's admin, who has just used a reset link, would get in here too.
    else if ((await passwordHashOf(tx, user.email)) !== offer.passwordHash)
      throw new StudioError('conflict', 'auth.passwordJustChanged')
    await admit(tx, now, invitation, user)
  })
  const cookies = offer.needs === 'none' ? [] : await startSession(studio, user.id, 'password')
  return { value: { workspace: offer.workspace.slug }, cookies }
}

/** Spends the invitation on its person. The members must be locked. */
export async function admit(tx: Tx, now: Date, invitation: Invitation, user: Pick<User, 'id' | 'name'>): Promise<void> {
  const { id, workspaceId, email, role, invitedBy } = invitation
  await tx.invitation.deleteMany({ where: { id } })
  await tx.member.create({ data: { workspaceId, userId: user.id, role, createdAt: now } })
  const details = { email, role, invitedBy }
  await audit(tx, authorOf(user), now, [
    { workspaceId, action: 'member.joined', subjectId: user.id, subjectName: user.name, details },
  ])
}

async function whoResets(studio: Studio, { workspaceId, email }: Invitation): Promise<InvitationPreview['resetBy']> {
  if (studio.settings.smtp) return 'email'
  const account = (await readAccountAccess(studio.db, workspaceId, studio.clock.now(), [email])).get(email)
  return account && adminMayReset(account) ? 'admin' : 'operator'
}

/** The admin who made the link has seen it, so it never opens an existing account by itself. */
async function identify(studio: AuthStudio, visit: Visit, offer: Offer, input: Acceptance): Promise<User | NewUser> {
  const { account, needs, invitation } = offer
  if (needs === 'sign_in') {
    throw new StudioError('unauthenticated', 'auth.signInToAccept', { values: { email: invitation.email } })
  }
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

async function findOffer(studio: AuthStudio, visit: Visit, token: string): Promise<Offer> {
  const { db } = studio
  const invitation = await throttleFailures(studio, [guessesOf(visit)], async () => {
    const where = { tokenHash: hashToken(token), expiresAt: { gt: studio.clock.now() } }
    const found = await db.invitation.findUnique({ where })
    if (!found) throw deadLink('invitation')
    return found
  })
  const workspace = await db.workspace.findUniqueOrThrow({ where: { id: invitation.workspaceId } })
  const account = await db.user.findUnique({ where: { email: invitation.email } })
  const passwordHash = await passwordHashOf(db, invitation.email)
  const current = (await readSignedIn(studio, visit.headers))?.user.email ?? null
  const offer = { invitation, workspace, account, passwordHash }
  if (current === invitation.email) return { ...offer, needs: 'none', signedInAs: null }
  const refusal = passwordRefusal(studio.settings, account ? await providerIdsOf(db, account.id) : [])
  const byPassword = account ? 'password' : 'create'
  return { ...offer, needs: refusal || account?.twoFactorEnabled ? 'sign_in' : byPassword, signedInAs: current }
}
