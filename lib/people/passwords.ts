import { audit, ENGINE } from '@/lib/audit/record'
import { readSession, startSession } from '@/lib/auth/sessions'
import { throttle, throttleFailures } from '@/lib/auth/throttle'
import type { Actor } from '@/lib/core/actor'
import { invalid, StudioError } from '@/lib/core/errors'
import type { Locale } from '@/lib/core/locale'
import { sendMail } from '@/lib/core/mail'
import { say } from '@/lib/core/phrase'
import { enforce } from '@/lib/core/refusal'
import type { Studio } from '@/lib/core/studio'
import type { Link, Tx, User } from '@/lib/db/client'
import type { Settings } from '@/lib/server/settings'
import type { Landing } from './account-types'
import { lockAsAdmin } from './authority'
import { deadLink, findLink, type IssuedLink, issueLink, RESET_HOURS, spendLink } from './links'
import { findMember, resetRefusal } from './member-rules'
import { landingOf, passwordAttempts } from './sign-in'
import { auditAccount, authorOf, hashPassword, OPERATOR } from './users'
import { networkOfVisit, type Outcome, signedOut, type Visit } from './visitor'

export async function checkPassword(
  studio: Studio,
  visit: Visit,
  user: User,
  password: string,
  field: string,
): Promise<void> {
  await throttleFailures(studio, passwordAttempts(visit, user.email), async () => {
    const context = await studio.auth.$context
    const hash = (await context.internalAdapter.findCredentialAccount(user.id))?.password
    if (!hash || !(await context.password.verify({ hash, password }))) throw invalid(field, 'auth.wrongPassword')
  })
}

export async function changePassword(
  studio: Studio,
  visit: Visit,
  input: { currentPassword: string; newPassword: string },
): Promise<Outcome<null>> {
  const session = await readSession(studio, visit.headers)
  if (!session) throw signedOut()
  const user = await studio.db.user.findUniqueOrThrow({ where: { id: session.userId } })
  await checkPassword(studio, visit, user, input.currentPassword, 'currentPassword')
  const hash = await hashPassword(studio, input.newPassword)
  await studio.db.$transaction(async (tx) => {
    const now = studio.clock.now()
    await replacePassword(tx, now, user.id, hash, session.id)
    await auditAccount(tx, authorOf(user), now, user, { action: 'account.password_changed' })
  })
  return { value: null }
}

export async function requestReset(studio: Studio, visit: Visit, { email }: { email: string }): Promise<Outcome<null>> {
  const { smtp } = studio.settings
  if (!smtp) throw new StudioError('conflict', 'auth.noMail')
  await throttle(studio, [
    ['resetMailFromAddress', networkOfVisit(visit)],
    ['resetMailToAccount', email],
  ])
  // Not awaited: how long the answer takes must not tell whether the address has an account.
  mailResetLink(studio, smtp, email).catch((err) => studio.log.error({ err }, 'A password reset could not be emailed'))
  return { value: null }
}

export async function createResetLink(studio: Studio, actor: Actor, { id }: { id: string }): Promise<IssuedLink> {
  const { workspaceId } = actor
  return studio.db.$transaction(async (tx) => {
    await lockAsAdmin(tx, actor)
    const { user } = await findMember(tx, workspaceId, id)
    enforce(resetRefusal(user._count.memberships))
    await audit(tx, actor, studio.clock.now(), [
      { workspaceId, action: 'account.reset_link_created', subjectId: id, subjectName: user.name },
    ])
    return issueLink(studio, tx, { kind: 'reset', userId: id, workspaceId, issuerId: actor.userId })
  })
}

/** For the operator, who can already read the whole database. */
export async function createOperatorResetLink(studio: Studio, address: string): Promise<IssuedLink> {
  const email = address.trim().toLowerCase()
  return studio.db.$transaction(async (tx) => {
    const user = await tx.user.findUnique({ where: { email } })
    if (!user) throw new StudioError('not_found', 'auth.noAccount', { values: { email } })
    await auditAccount(tx, OPERATOR, studio.clock.now(), user, { action: 'account.reset_link_created' })
    return issueLink(studio, tx, { kind: 'reset', userId: user.id })
  })
}

export async function readReset(
  studio: Studio,
  visit: Visit,
  { token }: { token: string },
): Promise<Outcome<{ email: string }>> {
  const link = await findLink(studio, visit, 'reset', token)
  await refuseOutgrown(studio.db, link)
  return { value: { email: (link.user as User).email } }
}

export async function completeReset(
  studio: Studio,
  visit: Visit,
  { token, password }: { token: string; password: string },
): Promise<Outcome<Landing>> {
  const link = await findLink(studio, visit, 'reset', token)
  const user = link.user as User
  const hash = await hashPassword(studio, password)
  await studio.db.$transaction(async (tx) => {
    const now = studio.clock.now()
    await spendLink(tx, link)
    await refuseOutgrown(tx, link)
    await replacePassword(tx, now, user.id, hash)
    await auditAccount(tx, authorOf(user), now, user, { action: 'account.password_reset' })
  })
  return { value: await landingOf(studio, user.id), cookies: await startSession(studio, user.id) }
}

/** An admin's link stops working if the person has joined another workspace since it was made. */
async function refuseOutgrown(tx: Tx, { workspaceId, userId }: Link): Promise<void> {
  if (!workspaceId || !userId) return
  if (await tx.member.findFirst({ where: { userId, workspaceId: { not: workspaceId } } })) throw deadLink('reset')
}

/** Also ends every other way in that the old password, or an old link, had opened. */
async function replacePassword(tx: Tx, now: Date, userId: string, hash: string, keptSessionId?: string): Promise<void> {
  await tx.account.updateMany({ where: { userId }, data: { password: hash, updatedAt: now } })
  await tx.session.deleteMany({ where: { userId, id: { not: keptSessionId } } })
  await tx.link.deleteMany({ where: { userId } })
}

async function mailResetLink(studio: Studio, smtp: NonNullable<Settings['smtp']>, email: string): Promise<void> {
  const user = await studio.db.user.findUnique({ where: { email } })
  if (!user) return
  const { link } = await studio.db.$transaction(async (tx) => {
    await auditAccount(tx, ENGINE, studio.clock.now(), user, { action: 'account.reset_link_created' })
    return issueLink(studio, tx, { kind: 'reset', userId: user.id })
  })
  const locale = user.locale as Locale
  await sendMail(smtp, {
    to: email,
    subject: say(locale, 'auth.resetMail.subject'),
    text: say(locale, 'auth.resetMail.text', { link, hours: RESET_HOURS }),
  })
}
