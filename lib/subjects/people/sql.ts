import { Prisma, type Tx } from '@/lib/db/client'

/** One row for each mission that one of these people owns. */
function ownedMissions(workspaceId: string, userIds: string[]): Prisma.Sql {
  return Prisma.sql`
    SELECT o."userId", m.id, m.name, NOT EXISTS (
      SELECT FROM mission_owners other WHERE other."missionId" = o."missionId" AND other."userId" <> o."userId"
    ) AS "isSole"
    FROM mission_owners o JOIN missions m ON m.id = o."missionId"
    WHERE o."userId" = ANY(${userIds}::text[]) AND m."workspaceId" = ${workspaceId}::uuid`
}

export function listOwnedMissions(
  tx: Tx,
  workspaceId: string,
  userId: string,
): Promise<{ id: string; name: string; isSole: boolean }[]> {
  return tx.$queryRaw(ownedMissions(workspaceId, [userId]))
}

/** By user: the missions that they own, and those that they own alone. */
export async function countOwnedMissions(
  tx: Tx,
  workspaceId: string,
  userIds: string[],
): Promise<Map<string, { all: number; sole: number }>> {
  const rows = await tx.$queryRaw<{ userId: string; all: number; sole: number }[]>`
    SELECT "userId", count(*)::int AS "all", (count(*) FILTER (WHERE "isSole"))::int AS sole
    FROM (${ownedMissions(workspaceId, userIds)}) owned
    GROUP BY "userId"`
  return new Map(rows.map((row) => [row.userId, row]))
}

/** How an account stands towards one workspace, and what it could open outside it. */
export interface AccountAccess {
  id: string
  name: string
  email: string
  isMember: boolean
  wasRemoved: boolean
  isInvited: boolean
  isMemberElsewhere: boolean
  isInvitedElsewhere: boolean
  isSignedIn: boolean
  /** Its ways to sign in. */
  providerIds: string[]
}

/**
 * By address, for those that have an account. The audit log is kept for good, so it tells who was once a member.
 * Sessions are dated by the host's clock.
 */
export async function readAccountAccess(
  tx: Tx,
  workspaceId: string,
  now: Date,
  emails: string[],
): Promise<Map<string, AccountAccess>> {
  const here = Prisma.sql`"workspaceId" = ${workspaceId}::uuid`
  const rows = await tx.$queryRaw<AccountAccess[]>`
    SELECT u.id, u.name, u.email,
      ARRAY(SELECT "providerId" FROM accounts WHERE "userId" = u.id) AS "providerIds",
      EXISTS (SELECT FROM members WHERE "userId" = u.id AND ${here}) AS "isMember",
      EXISTS (SELECT FROM members WHERE "userId" = u.id AND NOT ${here}) AS "isMemberElsewhere",
      EXISTS (SELECT FROM invitations WHERE email = u.email AND "expiresAt" > ${now} AND ${here}) AS "isInvited",
      EXISTS (SELECT FROM invitations WHERE email = u.email AND "expiresAt" > ${now} AND NOT ${here}) AS "isInvitedElsewhere",
      EXISTS (SELECT FROM audit_entries WHERE "subjectId" = u.id AND action = 'member.removed' AND ${here}) AS "wasRemoved",
      EXISTS (SELECT FROM sessions WHERE "userId" = u.id AND "expiresAt" > now()) AS "isSignedIn"
    FROM users u WHERE u.email = ANY(${emails}::text[])`
  return new Map(rows.map((row) => [row.email, row]))
}
