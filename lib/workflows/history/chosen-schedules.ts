import type { Actor } from '@/lib/base/actor'
import { containing } from '@/lib/base/paging'
import { Prisma, type Tx } from '@/lib/db/client'
import { anyOf, columnList } from '@/lib/db/rows'
import { visibleMissionIds } from '@/lib/subjects/access/missions'
import type { ScheduleFilter } from '@/lib/subjects/schedules/schemas'
import { RHYTHM_COLUMNS, type Rhythm } from '@/lib/subjects/schedules/slots'
import { allOf } from './selection-sql'

/**
 * A condition on `schedules`, deleted ones included, for those that match and that the actor may see. Reports that
 * cover every schedule use it, because fetching all their ids and sending them back takes longer than the report.
 */
export async function chooseSchedules(
  tx: Tx,
  actor: Actor,
  { search, agent, missionId }: Pick<ScheduleFilter, 'search' | 'agent' | 'missionId'>,
): Promise<Prisma.Sql> {
  const missionIds = await visibleMissionIds(tx, actor)
  const inWorkspace = Prisma.sql`"workspaceId" = ${actor.workspaceId}::uuid`
  return allOf(
    inWorkspace,
    missionIds && anyOf('missionId', missionIds),
    missionId && anyOf('missionId', [missionId]),
    agent && Prisma.sql`"agentId" = (SELECT id FROM agents WHERE ${inWorkspace} AND slug = ${agent})`,
    search && Prisma.sql`name ILIKE ${`%${containing(search).contains}%`}`,
  )
}

export async function selectAgentIds(tx: Tx, chosen: Prisma.Sql): Promise<string[]> {
  const [{ ids }] = await tx.$queryRaw<[{ ids: string[] }]>`
    SELECT coalesce(json_agg("agentId"), '[]') AS ids FROM (SELECT DISTINCT "agentId" FROM schedules WHERE ${chosen}) found`
  return ids
}

type SharedTiming = Rhythm & { ids: string }

/** Up to `limit` of the chosen schedules that have a slot to come, grouped by their timing. Commas separate the ids. */
export function selectIdsByTiming(tx: Tx, chosen: Prisma.Sql, limit: number): Promise<SharedTiming[]> {
  const rhythm = columnList(RHYTHM_COLUMNS)
  return tx.$queryRaw`
    SELECT ${rhythm}, string_agg(id::text, ',') AS ids FROM (
      SELECT id, ${rhythm} FROM schedules
      WHERE ${chosen} AND "deletedAt" IS NULL AND num_nonnulls("nextSlotAt", "pausedUntil") > 0 LIMIT ${limit}) live
    GROUP BY ${rhythm}`
}
