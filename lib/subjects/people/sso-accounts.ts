import { v7 as newId } from 'uuid'
import type { Locale } from '@/lib/base/locale'
import { oneLine } from '@/lib/base/one-line'
import { MAX_NAME_LENGTH, nameSchema } from '@/lib/base/schemas'
import type { Tx, User } from '@/lib/db/client'
import type { SsoSettings } from '@/lib/settings/sso'
import { lockAccounts, lockMembers } from '@/lib/subjects/access/locks'
import { audit } from '@/lib/subjects/audit/record'
import type { Identity } from '@/lib/subjects/auth/oidc'
import { SsoError } from '@/lib/subjects/auth/sso-problems'
import { providerIdOf, providerIdsOf } from './password-rules'
import { trustedAddress } from './sso-rules'
import { auditAccount, authorOf, createUser } from './users'

/** The account that an identity opens: the one linked to it, else the one with its address, else a new one. */
export async function accountFor(
  tx: Tx,
  now: Date,
  sso: SsoSettings,
  identity: Identity,
  locale: Locale,
): Promise<User> {
  const email = trustedAddress(sso, identity)
  const key = { providerId: providerIdOf(sso), accountId: identity.subject }
  const home = sso.newcomers && (await tx.workspace.findUnique({ where: { slug: sso.newcomers.workspace } }))
  if (home) await lockMembers(tx, home.id)
  await lockAccounts(tx)
  const linked = await tx.account.findUnique({ where: { providerId_accountId: key }, include: { user: true } })
  if (linked) return linked.user

  const known = await tx.user.findUnique({ where: { email } })
  if (known && (await providerIdsOf(tx, known.id)).includes(key.providerId)) throw new SsoError('otherIdentity')
  const name = nameSchema.safeParse(oneLine(identity.name)).data ?? email.slice(0, MAX_NAME_LENGTH)
  // Only someone with no account is a newcomer, so a removed member does not come back by signing in.
  const user = known ?? (await welcome(tx, now, sso, home?.id, { id: newId(), name, email, locale }))
  // Whoever chose the password never proved the address, so all that came from it goes.
  await tx.account.deleteMany({ where: { userId: user.id } })
  await tx.session.deleteMany({ where: { userId: user.id } })
  await tx.link.deleteMany({ where: { userId: user.id } })
  await tx.account.create({ data: { id: newId(), userId: user.id, ...key, createdAt: now, updatedAt: now } })
  if (known) await auditAccount(tx, authorOf(user), now, user, { action: 'account.sso_linked' })
  return user
}

async function welcome(
  tx: Tx,
  now: Date,
  { newcomers }: SsoSettings,
  workspaceId: string | undefined,
  person: { id: string; name: string; email: string; locale: Locale },
): Promise<User> {
  const { email } = person
  const isInvited = async (to?: string): Promise<boolean> =>
    (await tx.invitation.count({ where: { workspaceId: to, email, expiresAt: { gt: now } } })) > 0
  if (!workspaceId && !(await isInvited())) {
    throw new SsoError('notInvited', newcomers && `STUDIO_OIDC_NEWCOMER_WORKSPACE names no workspace`)
  }
  const user = await createUser(tx, now, person)
  // An invitation gives the role that an admin chose for this person.
  if (newcomers && workspaceId && !(await isInvited(workspaceId))) {
    const { role } = newcomers
    await tx.member.create({ data: { workspaceId, userId: user.id, role, createdAt: now } })
    const details = { email, role, reason: 'newcomer' }
    await audit(tx, authorOf(user), now, [
      { workspaceId, action: 'member.joined', subjectId: user.id, subjectName: user.name, details },
    ])
  }
  return user
}
