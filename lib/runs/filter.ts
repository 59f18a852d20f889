import type { Actor } from '@/lib/core/actor'
import { Prisma, type Tx } from '@/lib/db/client'
import { anyOf } from '@/lib/db/sql/rows'
import { visibleMissionIds } from '@/lib/missions/access'
import type { RunFilter } from './schemas'

/** A condition on `runs`: those that match and that the actor may see, as an owner or as the one who asked. */
export async function runFilterSql(db: Tx, actor: Actor, filter: RunFilter): Promise<Prisma.Sql> {
  const { workspaceId, userId } = actor
  const { scheduleId, agent: slug, missionId, state, reason, origin, from, to } = filter
  const missionIds = await visibleMissionIds(db, actor)
  // Looked up first, so that the planner knows how common the agent's runs are.
  const agent =
    slug && (await db.agent.findUnique({ where: { workspaceId_slug: { workspaceId, slug } }, select: { id: true } }))
  // IS TRUE hides the workspace's index, which the planner would walk from end to end for an agent that has gone quiet.
  const hasOwnIndex = (slug || scheduleId || missionId) && !state && !reason && origin !== 'manual'
  const inWorkspace = Prisma.sql`"workspaceId" = ${workspaceId}::uuid`
  const conditions = [
    hasOwnIndex ? Prisma.sql`(${inWorkspace}) IS TRUE` : inWorkspace,
    missionIds && Prisma.sql`(${anyOf('missionId', missionIds)} OR (origin = 'manual' AND "actorId" = ${userId}))`,
    slug && (agent ? Prisma.sql`"agentId" = ${agent.id}::uuid` : Prisma.sql`false`),
    scheduleId && Prisma.sql`"scheduleId" = ${scheduleId}::uuid`,
    missionId && Prisma.sql`"missionId" = ${missionId}::uuid`,
    state ? Prisma.sql`state = ${state}::"RunState"` : Prisma.sql`state <> 'planned'`,
    reason && Prisma.sql`reason = ${reason}`,
    origin && Prisma.sql`origin = ${origin}::"RunOrigin"`,
    from && Prisma.sql`"dueAt" >= ${from}`,
    to && Prisma.sql`"dueAt" <= ${to}`,
  ]
  return Prisma.join(conditions.filter(Boolean), ' AND ')
}
