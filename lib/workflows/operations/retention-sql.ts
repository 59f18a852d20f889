import type { Tx } from '@/lib/db/client'
import { KEEP_PRUNED_SUCCESSES } from '@/lib/subjects/schedules/success-sql'
import { SPENT_AT } from '@/lib/workflows/history/cost-sql'

// Each removes up to `limit` rows from before the instant, and returns how many.

/**
 * Closed runs, with their traces, requests and usage records. A record that is sent again then finds no job, so it is
 * not counted twice.
 */
export async function deleteOldRuns(tx: Tx, before: Date, limit: number): Promise<number> {
  const [{ count }] = await tx.$queryRaw<[{ count: number }]>`
    WITH removed AS (
      DELETE FROM runs WHERE id = ANY(ARRAY(
        SELECT aged.id FROM workspaces, LATERAL (
          SELECT id FROM runs WHERE "workspaceId" = workspaces.id AND "finishedAt" < ${before} AND NOT open
          ORDER BY "finishedAt" LIMIT ${limit} FOR UPDATE SKIP LOCKED) aged
        LIMIT ${limit}))
      RETURNING id, "scheduleId", state, "scheduledFor", "dueAt", result, "nothingNew", "workspaceId", "startedAt",
        "repeatedSlot", "tryNumber", "backfillId"),
    reached AS (
      INSERT INTO pruned_histories AS pruned ("workspaceId", through)
      SELECT "workspaceId", max(${SPENT_AT}) FROM removed GROUP BY 1 ORDER BY 1
      ON CONFLICT ("workspaceId") DO UPDATE SET through = greatest(pruned.through, excluded.through)),
    successes AS (${KEEP_PRUNED_SUCCESSES}),
    steps AS (DELETE FROM run_steps WHERE "runId" = ANY(ARRAY(SELECT id FROM removed))),
    requests AS (DELETE FROM run_requests WHERE "runId" = ANY(ARRAY(SELECT id FROM removed))),
    records AS (DELETE FROM usage_records WHERE "runId" = ANY(ARRAY(SELECT id FROM removed)))
    SELECT count(*)::int AS count FROM removed`
  return count
}

/** Those that were rejected for naming no job of their agent's. */
export function deleteOldUsageWithoutRun(tx: Tx, before: Date, limit: number): Promise<number> {
  return tx.$executeRaw`
    DELETE FROM usage_records WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM usage_records WHERE "runId" IS NULL AND "receivedAt" < ${before}
      LIMIT ${limit} FOR UPDATE SKIP LOCKED))`
}

export function deleteOldTokenDays(tx: Tx, before: Date, limit: number): Promise<number> {
  return tx.$executeRaw`
    DELETE FROM token_days WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM token_days WHERE day < ${before}::timestamptz - interval '24 hours'
      LIMIT ${limit} FOR UPDATE SKIP LOCKED))`
}

/** An agent's latest registration stays, however old. */
export function deleteOldRegistrations(tx: Tx, before: Date, limit: number): Promise<number> {
  return tx.$executeRaw`
    DELETE FROM registrations WHERE id = ANY(ARRAY(
      SELECT id FROM registrations
      WHERE "workspaceId" = ANY(ARRAY(SELECT id FROM workspaces)) AND "receivedAt" < ${before}
        AND NOT EXISTS (SELECT FROM agents WHERE "registrationId" = registrations.id)
      LIMIT ${limit} FOR UPDATE SKIP LOCKED))`
}

/** Deleted schedules that have no run left, with their periods. Their usage stays, so their names do too. */
export function deleteOldSchedules(tx: Tx, before: Date, limit: number): Promise<number> {
  return tx.$executeRaw`
    WITH aged AS (
      SELECT id, "agentId", name FROM schedules
      WHERE "deletedAt" < ${before} AND NOT EXISTS (SELECT FROM runs WHERE "scheduleId" = schedules.id)
      LIMIT ${limit} FOR UPDATE SKIP LOCKED),
    names AS (INSERT INTO pruned_schedules (id, "agentId", name) SELECT * FROM aged ON CONFLICT DO NOTHING),
    periods AS (DELETE FROM schedule_periods WHERE "scheduleId" = ANY(ARRAY(SELECT id FROM aged)))
    DELETE FROM schedules WHERE id = ANY(ARRAY(SELECT id FROM aged))`
}

export function deleteOldOutages(tx: Tx, before: Date, limit: number): Promise<number> {
  return tx.$executeRaw`
    DELETE FROM outages WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM outages WHERE "endedAt" < ${before} LIMIT ${limit} FOR UPDATE SKIP LOCKED))`
}
