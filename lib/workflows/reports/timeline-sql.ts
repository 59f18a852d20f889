import type { Tx } from '@/lib/db/client'
import type { RunReason, RunState } from '@/lib/subjects/runs/states'

export interface RunCell {
  scheduleId: string
  state: RunState
  reason: RunReason | null
  /** How many rows of `runs` it covers. */
  count: number
  atMs: number
  runId: string
  /** Whether it is one run that stands for many slots, which gets a cell to itself. */
  isStretch: boolean
  isRetry: boolean
  /** The name of the day off for which they were skipped. */
  dayName: string | null
}

/** Each schedule's latest `limit` runs in the period, by cell, state and reason. As JSON, which is quicker to read. */
export async function selectRunCells(
  tx: Tx,
  scheduleIds: string[],
  { from, to, cellMs }: { from: Date; to: Date; cellMs: number },
  limit: number,
): Promise<RunCell[]> {
  const [{ cells }] = await tx.$queryRaw<[{ cells: RunCell[] }]>`
    SELECT coalesce(json_agg(cell), '[]') AS cells FROM unnest(${scheduleIds}::uuid[]) AS schedule, LATERAL (
      SELECT schedule AS "scheduleId", state, reason, count(*) AS count, "missedThrough" IS NOT NULL AS "isStretch", "isRetry",
        round(date_part('epoch', min("dueAt")) * 1000) AS "atMs", (array_agg(id))[1] AS "runId", min("dayName") AS "dayName"
      FROM (
        SELECT id, state, reason, "dueAt", "missedThrough", "tryNumber" > 1 AS "isRetry",
          CASE WHEN reason = 'excluded' THEN detail END AS "dayName" FROM runs
        WHERE "scheduleId" = schedule AND "dueAt" >= ${from} AND "dueAt" < ${to} AND (state <> 'planned' OR "tryNumber" > 1)
        ORDER BY "dueAt" DESC LIMIT ${limit}) latest
      GROUP BY floor(date_part('epoch', "dueAt" - ${from}::timestamptz) * 1000 / ${cellMs}::float), state, reason,
        "missedThrough", "isRetry") cell`
  return cells
}

/** Each schedule's last scheduled run before an instant, which may be a stretch that reaches beyond it. */
export function selectRunsBefore(tx: Tx, scheduleIds: string[], before: Date): Promise<{ id: string }[]> {
  return tx.$queryRaw`
    SELECT last.id FROM unnest(${scheduleIds}::uuid[]) AS schedule, LATERAL (
      SELECT id FROM runs WHERE "scheduleId" = schedule AND "scheduledFor" < ${before}
      ORDER BY "scheduledFor" DESC LIMIT 1) last`
}

export interface Pause {
  scheduleId: string
  from: Date
  /** Null while it lasts. */
  to: Date | null
  note: string | null
}

/** The pauses among each schedule's last `limit` periods that began before `before`. */
export function selectPauses(tx: Tx, scheduleIds: string[], before: Date, limit: number): Promise<Pause[]> {
  return tx.$queryRaw`
    SELECT schedule AS "scheduleId", since AS "from", "to", "pauseNote" AS note
    FROM unnest(${scheduleIds}::uuid[]) AS schedule, LATERAL (
      SELECT *, lead(since) OVER (ORDER BY number) AS "to" FROM (
        SELECT number, since, state, "pauseNote" FROM schedule_periods
        WHERE "scheduleId" = schedule AND since < ${before} ORDER BY number DESC LIMIT ${limit}) latest) periods
    WHERE state = 'paused' ORDER BY number`
}
