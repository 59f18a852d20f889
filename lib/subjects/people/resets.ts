import type { Actor } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import type { Locale } from '@/lib/base/locale'
import { say } from '@/lib/base/phrase'
import { enforce } from '@/lib/base/refusal'
import type { Commit, Created } from '@/lib/context/creation'
import type { Studio } from '@/lib/context/studio'
import type { Invitation, Link, Tx, User } from '@/lib/db/client'
import { sendMail } from '@/lib/net/mail'
import type { Settings } from '@/lib/settings/settings'
import { lockAccounts, lockMembers } from '@/lib/subjects/access/locks'
import { audit, ENGINE } from '@/lib/subjects/audit/record'
import type { AuthStudio } from '@/lib/subjects/auth/auth'
import { startSession } from '@/lib/subjects/auth/sessions'
import { throttle } from '@/lib/subjects/auth/throttle'
import type { Landing, ResetPreview } from './account-types'
import { lockAsAdmin } from './authority'
import { findInvitation } from './invitations'
import { admit } from './join'
import { deadLink, findLink, type IssuedLink, issueLink, RESET_HOURS, spendLink, tokenHashOf } from './links'
import { adminMayReset, findMember, resetRefusal } from './member-rules'
import { passwordRefusal, providerIdsOf } from './password-rules'
import { replacePassword } from './passwords'
import { landingOf } from './sign-in'
import { type AccountAccess, readAccountAccess } from './sql'
import { auditAccount, authorOf, hashPassword } from './users'
import { networkOfVisit, type Outcome, type Visit } from './visitor'

export async function requestReset(studio: Studio, visit: Visit, { email }: { email: string }): Promise<Outcome<null>> {
  const { smtp } = studio.settings
  enforce(passwordRefusal(studio.settings))
  if (!smtp) throw new StudioError('conflict', 'auth.noMail')
  await throttle(studio, [
    ['resetMailFromAddress', networkOfVisit(visit)],
    ['resetMailToAccount', email],
  ])
  // Not awaited: how long the answer takes must not tell whether the address has an account.
  mailResetLink(studio, smtp, email).catch((err) => studio.log.error({ err }, 'A password reset could not be emailed'))
  return { value: null }
}

export function createResetLink(
  studio: Studio,
  actor: Actor,
  { id }: { id: string },
  commit: Commit,
): Promise<IssuedLink> {
  return createAdminLink(studio, actor, commit, async (tx) => (await findMember(tx, actor.workspaceId, id)).user)
}

/** For a former member who cannot accept their invitation, having forgotten their password. The link accepts it too. */
export function createInvitationResetLink(
  studio: Studio,
  actor: Actor,
  { id }: { id: string },
  commit: Commit,
): Promise<IssuedLink> {
  return createAdminLink(studio, actor, commit, (tx) => findInvitation(tx, actor, studio.clock.now(), id))
}

async function createAdminLink(
  studio: Studio,
  actor: Actor,
  commit: Commit,
  findPerson: (tx: Tx) => Promise<{ email: string }>,
): Promise<IssuedLink> {
  const { secret: link, expiresAt } = await commit(async (tx) => {
    await lockAsAdmin(tx, actor)
    const issued = await issueAdminLink(studio, tx, actor, (await findPerson(tx)).email)
    return { id: tokenHashOf(issued.link), secret: issued.link, expiresAt: issued.expiresAt }
  })
  return { link, expiresAt }
}

/** A link that was spent, or revoked with its admin's role, is not shown again. */
export async function showResetLink(
  { db, clock }: Studio,
  _actor: Actor,
  { id, secret }: Created,
): Promise<IssuedLink> {
  const row = await db.link.findUnique({ where: { tokenHash: id, expiresAt: { gt: clock.now() } } })
  if (!row || !secret) throw deadLink('reset')
  return { link: secret, expiresAt: row.expiresAt.toISOString() }
}

export async function readReset(
  studio: Studio,
  visit: Visit,
  { token }: { token: string },
): Promise<Outcome<ResetPreview>> {
  const { db, clock } = studio
  const link = await findLink(studio, visit, 'reset', token)
  const { id, email } = link.user as User
  enforce(passwordRefusal(studio.settings, await providerIdsOf(db, id)))
  const invitation = await checkAdminLink(db, clock.now(), link, email)
  const workspace = invitation && (await db.workspace.findUniqueOrThrow({ where: { id: invitation.workspaceId } }))
  return { value: { email, joins: workspace?.name ?? null } }
}

export async function completeReset(
  studio: AuthStudio,
  visit: Visit,
  { token, password }: { token: string; password: string },
): Promise<Outcome<Landing>> {
  const link = await findLink(studio, visit, 'reset', token)
  const user = link.user as User
  const hash = await hashPassword(studio, password)
  await studio.db.$transaction(async (tx) => {
    const now = studio.clock.now()
    if (link.workspaceId) await lockMembers(tx, link.workspaceId)
    await lockAccounts(tx)
    enforce(passwordRefusal(studio.settings, await providerIdsOf(tx, user.id)))
    await spendLink(tx, link)
    const invitation = await checkAdminLink(tx, now, link, user.email)
    await replacePassword(tx, now, user, hash)
    if (invitation) await admit(tx, now, invitation, user)
    await auditAccount(tx, authorOf(user), now, user, { action: 'account.password_reset' })
  })
  return { value: await landingOf(studio, user.id), cookies: await startSession(studio, user.id, 'password') }
}

async function issueAdminLink(studio: Studio, tx: Tx, actor: Actor, email: string): Promise<IssuedLink> {
  const { workspaceId } = actor
  const now = studio.clock.now()
  const account = (await readAccountAccess(tx, workspaceId, now, [email])).get(email)
  enforce(resetRefusal(account, studio.settings))
  const { id, name } = account as AccountAccess
  await audit(tx, actor, now, [{ workspaceId, action: 'account.reset_link_created', subjectId: id, subjectName: name }])
  return issueLink(studio, tx, { kind: 'reset', userId: id, workspaceId, issuerId: actor.userId })
}

/** An admin's link works only while they could still make it. Returns the invitation that it accepts, if any. */
async function checkAdminLink(tx: Tx, now: Date, { workspaceId }: Link, email: string): Promise<Invitation | null> {
  if (!workspaceId) return null
  const account = (await readAccountAccess(tx, workspaceId, now, [email])).get(email)
  if (!account || !adminMayReset(account)) throw deadLink('reset')
  return tx.invitation.findUnique({ where: { workspaceId_email: { workspaceId, email } } })
}

async function mailResetLink(studio: Studio, smtp: NonNullable<Settings['smtp']>, email: string): Promise<void> {
  const user = await studio.db.user.findUnique({ where: { email } })
  if (!user) return
  const locale = user.locale as Locale
  const subject = say(locale, 'auth.resetMail.subject')
  if (passwordRefusal(studio.settings, await providerIdsOf(studio.db, user.id))) {
    const text = say(locale, 'auth.resetMail.useSso', { link: `${studio.settings.url}/sign-in` })
    await sendMail(smtp, { to: email, subject, text })
    return
  }
  const { link } = await studio.db.$transaction(async (tx) => {
    await auditAccount(tx, ENGINE, studio.clock.now(), user, { action: 'account.reset_link_created' })
    return issueLink(studio, tx, { kind: 'reset', userId: user.id })
  })
  await sendMail(smtp, {
    to: email,
    subject,
    text: say(locale, 'auth.resetMail.text', { link, hours: RESET_HOURS }),
  })
}
