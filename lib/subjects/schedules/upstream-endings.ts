import { Prisma, type Tx, type UpstreamEnding } from '@/lib/db/client'
import type { AgentRow } from '@/lib/subjects/runs/row'
import type { RunReason } from '@/lib/subjects/runs/states'
import type { EndedRun } from './outcomes'

// The end of a run is handed to the schedules that follow it through `upstream_endings`. The row is written in the
// transaction that ends the run and removed in the one that writes the follower's, so each end gives exactly one run.
// Each transaction locks only its own schedule's agent, so two chains that cross cannot deadlock.

const TAKEN_AT_ONCE = 2000

/** Why a follower's run is skipped after this end. Null after a success. */
export function reasonToSkipAfter({ state, reason }: Pick<EndedRun, 'state' | 'reason'>): RunReason | null {
  if (state === 'succeeded') return null
  if (reason === 'excluded' || reason === 'upstream_day_off') return 'upstream_day_off'
  if (reason === 'frozen') return 'frozen'
  return state === 'skipped' || state === 'cancelled' ? 'upstream_skipped' : 'upstream_failed'
}

/** `outcomes` are the ends of scheduled runs that settle their slots. */
export async function handToFollowers(tx: Tx, outcomes: EndedRun[], now: Date): Promise<void> {
  if (outcomes.length === 0) return
  const ends = outcomes.map((run) => ({ runId: run.id, upstreamId: run.scheduleId, reason: reasonToSkipAfter(run) }))
  await tx.$executeRaw`
    INSERT INTO upstream_endings (id, "scheduleId", "upstreamId", "runId", "endedAt", reason)
    SELECT gen_random_uuid(), schedules.id, "upstreamId", "runId", ${now}, reason
    FROM json_to_recordset(${JSON.stringify(ends)}::json) AS ends ("runId" uuid, "upstreamId" uuid, reason text)
    JOIN schedules ON after = "upstreamId" AND "deletedAt" IS NULL AND (state = 'active' OR "pausedUntil" <= ${now})`
}

export function selectWaitingFollowers(tx: Tx, limit: number): Promise<AgentRow[]> {
  return tx.$queryRaw`
    SELECT id, "agentId" FROM schedules
    WHERE id = ANY(ARRAY(SELECT DISTINCT "scheduleId" FROM upstream_endings LIMIT ${limit}))`
}

/** Removes and returns the oldest endings that these schedules have yet to answer. Their agents must be locked. */
export function takeEndings(tx: Tx, scheduleIds: string[]): Promise<UpstreamEnding[]> {
  const oldestFirst = Prisma.sql`ORDER BY "endedAt", "runId"`
  return tx.$queryRaw`
    WITH taken AS (
      DELETE FROM upstream_endings WHERE id = ANY(ARRAY(
        SELECT id FROM upstream_endings WHERE "scheduleId" = ANY(${scheduleIds}::uuid[])
        ${oldestFirst} LIMIT ${TAKEN_AT_ONCE}))
      RETURNING *)
    SELECT * FROM taken ${oldestFirst}`
}
