import type { Tx } from '@/lib/db/client'
import type { RunRow } from './row'

/** Bounds the search, since a run that hangs can be followed by thousands of skipped ones. */
const LOOK_BACK = 200

/**
 * The run that each of these gave way to, by the id of the one that gave way. Admission notes it when it skips a run.
 * For any other, it is the nearest earlier run that was not skipped. One that retention has removed is left out.
 */
export async function selectBlockers(tx: Tx, runs: Pick<RunRow, 'id' | 'reason'>[]): Promise<Map<string, string>> {
  const ids = runs.flatMap(({ id, reason }) => (reason === 'overlap' ? id : []))
  if (ids.length === 0) return new Map()
  const rows = await tx.$queryRaw<{ id: string; blockerId: string }[]>`
    SELECT run.id, blocker.id AS "blockerId" FROM runs run JOIN runs blocker ON blocker.id = coalesce(run."blockedById", (
      SELECT id FROM (
        SELECT id, state, "scheduledFor" FROM runs
        WHERE "scheduleId" = run."scheduleId" AND "scheduledFor" < run."scheduledFor"
        ORDER BY "scheduledFor" DESC LIMIT ${LOOK_BACK}
      ) earlier WHERE state <> 'skipped' ORDER BY "scheduledFor" DESC LIMIT 1))
    WHERE run.id = ANY(${ids}::uuid[])`
  return new Map(rows.map(({ id, blockerId }) => [id, blockerId]))
}
