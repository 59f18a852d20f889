import { groupBy } from 'es-toolkit'
import { Prisma, type Tx } from '@/lib/db/client'
import { anyOf, patchRows } from '@/lib/db/rows'

interface PreapprovedStarts {
  agentId: string
  patches: { id: string; startedAt?: string }[]
}

/** Stores what beginning will change in each run, in one row for each agent. The agents must be locked. */
export async function preapproveStarts(
  tx: Tx,
  burstId: string,
  starts: { run: { id: string; agentId: string }; patch: object }[],
): Promise<void> {
  if (starts.length === 0) return
  const rows = Object.entries(groupBy(starts, ({ run }) => run.agentId)).map(([agentId, some]) => ({
    agentId,
    patches: some.map(({ run, patch }) => ({ ...patch, id: run.id })),
  }))
  await tx.$executeRaw`
    INSERT INTO preapproved_starts ("agentId", "burstId", patches)
    SELECT "agentId", ${burstId}::uuid, patches
    FROM json_to_recordset(${JSON.stringify(rows)}::json) AS starts("agentId" uuid, patches json)`
}

/**
 * Marks a burst's pre-approved starts as begun, or only those of some agents. They may be sent once this commits.
 * Returns the ids of the agents that were marked, which leaves out any whose row has been voided or is locked.
 */
export async function beginStarts(tx: Tx, burstId: string, now: Date, only?: string[]): Promise<Set<string>> {
  const [{ agentIds }] = await tx.$queryRaw<[{ agentIds: string[] | null }]>`
    WITH begun AS (
      UPDATE preapproved_starts SET "begunAt" = ${now}
      WHERE ctid = ANY(ARRAY(
        SELECT ctid FROM preapproved_starts
        WHERE "burstId" = ${burstId}::uuid AND "begunAt" IS NULL AND ${only ? anyOf('agentId', only) : Prisma.sql`true`}
        FOR UPDATE SKIP LOCKED))
      RETURNING "agentId")
    SELECT json_agg("agentId") AS "agentIds" FROM begun`
  return new Set(agentIds)
}

/**
 * Sends a workspace's pre-approved starts through the guards again, for a caller that cannot lock all its agents. A row
 * that is locked is passed over, since it is beginning or being voided already.
 */
export async function voidPreapprovedStarts(tx: Tx, workspaceId: string): Promise<void> {
  await tx.$executeRaw`
    DELETE FROM preapproved_starts WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM preapproved_starts
      WHERE "begunAt" IS NULL AND "agentId" IN (SELECT id FROM agents WHERE "workspaceId" = ${workspaceId}::uuid)
      FOR UPDATE SKIP LOCKED))`
}

/** Writes the starts that have begun to their runs, and voids the others. The agents must be locked. */
export async function settlePreapprovedStarts(tx: Tx, agents: Prisma.Sql): Promise<void> {
  const removed = await tx.$queryRaw<(PreapprovedStarts & { begunAt: Date | null })[]>`
    DELETE FROM preapproved_starts WHERE "agentId" IN (SELECT id FROM agents WHERE ${agents}) RETURNING "begunAt", patches`
  const begun = removed.flatMap(({ begunAt, patches }) =>
    begunAt ? patches.map((patch) => ({ ...patch, attemptAt: begunAt, startedAt: patch.startedAt && begunAt })) : [],
  )
  await patchRows(tx, 'runs', begun)
}
