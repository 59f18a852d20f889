import type { Role, Tx } from '../client'

export type KeyRow = {
  id: string
  workspaceId: string
  workspaceSlug: string
  lastRequest: Date | null
} & ({ role: Role; userId: string; name: string; locale: string } | { role: null })

/** A granted key with its workspace and, for an API key, its member: all that a request needs, in one round trip. */
export async function findKey(tx: Tx, kind: string, hash: string): Promise<KeyRow | undefined> {
  const [row] = await tx.$queryRaw<KeyRow[]>`
    SELECT k.id, k."workspaceId", k."lastRequest", w.slug AS "workspaceSlug",
      m.role::text AS role, u.id AS "userId", u.name, u.locale
    FROM api_keys k
    JOIN workspaces w ON w.id = k."workspaceId"
    LEFT JOIN members m ON m."workspaceId" = k."workspaceId" AND m."userId" = k."referenceId"
    LEFT JOIN users u ON u.id = m."userId"
    WHERE k.key = ${hash} AND k."configId" = ${kind}`
  return row
}

/**
 * Take before any change to a workspace's members or to its missions' owners, and before any agent lock, so that two
 * requests cannot each remove the other's last admin or owner.
 */
export async function lockMembers(tx: Tx, workspaceId: string): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${`members ${workspaceId}`}, 0))`
}

/** Take before creating a person or a workspace, so that a clash is a clear refusal and there is one first admin. */
export async function lockAccounts(tx: Tx): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended('accounts', 0))`
}

/** By user: the missions that they own, and those that they own alone. */
export async function countOwnedMissions(
  tx: Tx,
  workspaceId: string,
  userIds: string[],
): Promise<Map<string, { all: number; sole: number }>> {
  const rows = await tx.$queryRaw<{ userId: string; all: number; sole: number }[]>`
    SELECT o."userId", count(*)::int AS "all", (count(*) FILTER (WHERE NOT EXISTS (
      SELECT FROM mission_owners other WHERE other."missionId" = o."missionId" AND other."userId" <> o."userId"
    )))::int AS sole
    FROM mission_owners o JOIN missions m ON m.id = o."missionId"
    WHERE o."userId" = ANY(${userIds}::text[]) AND m."workspaceId" = ${workspaceId}::uuid
    GROUP BY o."userId"`
  return new Map(rows.map((row) => [row.userId, row]))
}

/** The agent sees a schedule's starts as one owner's, so those of a former owner pass to a present one. */
export async function moveSchedulesToOwners(tx: Tx, workspaceId: string, formerOwnerId: string): Promise<void> {
  await tx.$executeRaw`
    UPDATE schedules s SET "actorId" = (SELECT min(o."userId") FROM mission_owners o WHERE o."missionId" = s."missionId")
    WHERE s."workspaceId" = ${workspaceId}::uuid AND s."actorId" = ${formerOwnerId}
      AND NOT EXISTS (SELECT FROM mission_owners o WHERE o."missionId" = s."missionId" AND o."userId" = s."actorId")`
}
