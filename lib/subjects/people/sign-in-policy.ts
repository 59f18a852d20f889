import type { z } from 'zod'
import { type Actor, requireAdmin } from '@/lib/base/actor'
import { mergeEdit } from '@/lib/base/edit'
import { StudioError } from '@/lib/base/errors'
import { enforce } from '@/lib/base/refusal'
import type { Studio } from '@/lib/context/studio'
import { lockAccounts } from '@/lib/subjects/access/locks'
import { audit } from '@/lib/subjects/audit/record'
import { lockAsAdmin } from './authority'
import { findMember, secondFactorResetRefusal } from './member-rules'
import type { SignInPolicy, updateSignInPolicySchema } from './schemas'
import { removeSecondFactor } from './second-factor'
import { type AccountAccess, readAccountAccess } from './sql'

export async function getSignInPolicy({ db, settings }: Studio, actor: Actor): Promise<SignInPolicy> {
  requireAdmin(actor)
  const { workspaceId } = actor
  const { slug, requireSecondFactor } = await db.workspace.findUniqueOrThrow({ where: { id: workspaceId } })
  const { sso } = settings
  return {
    requireSecondFactor,
    membersWithoutSecondFactor: await db.member.count({ where: { workspaceId, user: { twoFactorEnabled: false } } }),
    sso: sso
      ? {
          required: sso.required,
          domains: sso.domains,
          newcomerRole: sso.newcomers?.workspace === slug ? sso.newcomers.role : null,
        }
      : null,
  }
}

export async function updateSignInPolicy(
  studio: Studio,
  actor: Actor,
  { base, ...edit }: z.output<typeof updateSignInPolicySchema>,
): Promise<SignInPolicy> {
  const { workspaceId, userId } = actor
  await studio.db.$transaction(async (tx) => {
    await lockAsAdmin(tx, actor)
    const workspace = await tx.workspace.findUniqueOrThrow({ where: { id: workspaceId } })
    const from = workspace.requireSecondFactor
    const { requireSecondFactor: to = from } = mergeEdit(edit, base, workspace)
    if (to === from) return
    if (to && userId && !(await findMember(tx, workspaceId, userId)).user.twoFactorEnabled) {
      throw new StudioError('conflict', 'auth.ownSecondFactorFirst')
    }
    await tx.workspace.update({ where: { id: workspaceId }, data: { requireSecondFactor: to } })
    const details = { requireSecondFactor: { from, to } }
    await audit(tx, actor, studio.clock.now(), [
      { workspaceId, action: 'workspace.edited', subjectId: workspaceId, subjectName: workspace.name, details },
    ])
  })
  return getSignInPolicy(studio, actor)
}

/** Repeating it, or asking it for someone who has none, changes nothing. */
export async function resetSecondFactor(studio: Studio, actor: Actor, { id }: { id: string }): Promise<{ id: string }> {
  await studio.db.$transaction(async (tx) => {
    const now = studio.clock.now()
    await lockAsAdmin(tx, actor)
    await lockAccounts(tx)
    const { user } = await findMember(tx, actor.workspaceId, id)
    if (!user.twoFactorEnabled) return
    const account = (await readAccountAccess(tx, actor.workspaceId, now, [user.email])).get(user.email)
    enforce(secondFactorResetRefusal(account as AccountAccess, actor))
    await removeSecondFactor(tx, actor, now, user)
  })
  return { id }
}
