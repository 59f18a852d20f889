import { isEqual } from 'es-toolkit'
import type { z } from 'zod'
import { type Actor, requireAdmin } from '@/lib/base/actor'
import { mergeEdit } from '@/lib/base/edit'
import type { JsonObject } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import { Prisma } from '@/lib/db/client'
import { lockMembers } from '@/lib/subjects/access/locks'
import { lockWorkspaceAgents } from '@/lib/subjects/agents/lock'
import { audit } from '@/lib/subjects/audit/record'
import { storeCap } from '@/lib/subjects/workspace/cap-warnings'
import { capOf } from '@/lib/subjects/workspace/caps'
import { currencyOf } from '@/lib/subjects/workspace/currency'
import type { updateWorkspaceSchema, WorkspaceView } from '@/lib/subjects/workspace/schemas'
import { getWorkspace } from './freeze'

export async function updateWorkspace(
  studio: Studio,
  actor: Actor,
  { base, ...requested }: z.output<typeof updateWorkspaceSchema>,
): Promise<WorkspaceView> {
  requireAdmin(actor)
  const { workspaceId } = actor
  await studio.db.$transaction(async (tx) => {
    await lockMembers(tx, workspaceId)
    if (requested.maxCostPerMonth !== undefined) await lockWorkspaceAgents(tx, workspaceId)
    const now = studio.clock.now()
    const workspace = await tx.workspace.findUniqueOrThrow({ where: { id: workspaceId } })
    const stored = { name: workspace.name, maxCostPerMonth: capOf(workspace), currency: currencyOf(workspace) }
    const { name = stored.name, maxCostPerMonth: cap, currency } = mergeEdit(requested, base, stored)
    const details: JsonObject = {}
    if (name !== stored.name) {
      await tx.workspace.update({ where: { id: workspaceId }, data: { name } })
      details.name = { from: stored.name, to: name }
    }
    if (cap !== undefined && cap !== stored.maxCostPerMonth) {
      await storeCap(tx, { workspaceId }, cap, now)
      details.maxCostPerMonth = { from: stored.maxCostPerMonth, to: cap }
    }
    if (currency !== undefined && !isEqual(currency, stored.currency)) {
      await tx.workspace.update({ where: { id: workspaceId }, data: { currency: currency ?? Prisma.DbNull } })
      details.currency = { from: stored.currency, to: currency }
    }
    if (Object.keys(details).length === 0) return
    const subject = { workspaceId, subjectId: workspaceId, subjectName: name }
    await audit(tx, actor, now, [{ ...subject, action: 'workspace.edited', details }])
  })
  // A higher cap may let suspended runs go on.
  studio.wake()
  return getWorkspace(studio, actor)
}
