import { Prisma, type Tx } from '@/lib/db/client'
import { addToTalliesSql, deleteEmptyTallies, eachFigure, lockTallies } from './tally-sql'

// A member with many missions gets tallies of their own, which sum the missions listed in `tallied_missions`. That
// list follows their missions with a delay, so a reader makes up the difference from the missions' own tallies.

/** Adding up fewer missions than this is quick enough. */
const MANY_MISSIONS = 8

/** The subject of a member's tallies. */
function subjectSql(workspaceId: Prisma.Sql, userId: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`md5(${workspaceId}::text || ${userId}::text)::uuid`
}

export interface TalliedMission {
  subjectId: string
  missionId: string
}

export function selectTalliedMissions(tx: Tx, workspaceId: string, userId: string | null): Promise<TalliedMission[]> {
  return tx.$queryRaw`
    SELECT "subjectId", "missionId" FROM tallied_missions
    WHERE "subjectId" = ${subjectSql(Prisma.sql`${workspaceId}`, Prisma.sql`${userId}`)}`
}

/** The missions that a member's tallies lack (1), or hold though they should not (-1). */
export function selectTallyChanges(tx: Tx, limit: number): Promise<(TalliedMission & { sign: 1 | -1 })[]> {
  return tx.$queryRaw`
    SELECT "subjectId", "missionId", CASE WHEN owned IS NULL THEN -1 ELSE 1 END AS sign FROM (
      SELECT * FROM (
        SELECT ${subjectSql(Prisma.sql`"workspaceId"`, Prisma.sql`"userId"`)} AS "subjectId", "missionId",
          count(*) OVER (PARTITION BY "workspaceId", "userId") AS owned
        FROM members JOIN mission_owners USING ("userId")
          JOIN (SELECT id AS "missionId", "workspaceId" FROM missions) missions USING ("missionId", "workspaceId")
        WHERE role = 'member') owners
      WHERE owned >= ${MANY_MISSIONS}) wanted
    FULL JOIN (SELECT *, true AS held FROM tallied_missions) stored USING ("subjectId", "missionId")
    WHERE owned IS NULL OR held IS NULL LIMIT ${limit}`
}

/** Adds a mission's tallies to a member's, or takes them away. It does nothing if another node has done so. */
export async function changeMemberTally(tx: Tx, { subjectId, missionId }: TalliedMission, sign: 1 | -1): Promise<void> {
  if (!(await lockTallies(tx))) return
  const changed = await (sign > 0
    ? tx.$executeRaw`
        INSERT INTO tallied_missions ("subjectId", "missionId") VALUES (${subjectId}::uuid, ${missionId}::uuid)
        ON CONFLICT DO NOTHING`
    : tx.$executeRaw`
        DELETE FROM tallied_missions WHERE "subjectId" = ${subjectId}::uuid AND "missionId" = ${missionId}::uuid`)
  if (changed === 0) return
  const [{ emptied }] = await tx.$queryRaw<[{ emptied: string[] | null }]>`
    WITH added AS (${addToTalliesSql(Prisma.sql`
      SELECT "workspaceId", ${subjectId}::uuid, NULL, minutes, at, state, origin, reason, NULL,
        ${eachFigure((column) => Prisma.sql`${sign}::int * ${column}`)}
      FROM run_tallies WHERE "subjectId" = ${missionId}::uuid AND "agentId" IS NULL`)})
    SELECT array_agg(place::text) AS emptied FROM added WHERE empty`
  await deleteEmptyTallies(tx, emptied)
}
