import { Prisma, type SchedulePeriod, type Tx } from '@/lib/db/client'

// These run once the clock has gone back to `now`, with every agent locked.

/** This condition is always true, but lets a search by time use the indexes that begin with the workspace. */
const IN_ANY_WORKSPACE = Prisma.sql`"workspaceId" = ANY(ARRAY(SELECT id FROM workspaces))`

type PeriodToRestore = Pick<
  SchedulePeriod,
  'scheduleId' | 'since' | 'state' | 'pauseReason' | 'pausedBy' | 'pauseNote' | 'pausedUntil'
> & { schedulable: boolean; archived: boolean; archivedBy: string | null }

/**
 * Finds the schedules whose pause or life was ended at a time that is now in the future again, and returns the period
 * before that change. Those that somebody has paused, resumed or deleted since are left out.
 */
export function selectPeriodsToRestore(tx: Tx, now: Date): Promise<PeriodToRestore[]> {
  return tx.$queryRaw`
    SELECT p."scheduleId", least(p.since, ${now}) AS since, p.state, p."pauseReason", p."pausedBy", p."pauseNote",
      p."pausedUntil", agents.schedulable OR p."pauseReason" IS NOT DISTINCT FROM 'awaiting_agent' AS schedulable,
      "archivedAt" IS NOT NULL AS archived, "archivedBy"
    FROM (
      SELECT "scheduleId", min(number) AS number FROM schedule_periods WHERE timed AND since > ${now} GROUP BY 1
    ) early
    JOIN schedule_periods p ON (p."scheduleId", p.number) = (early."scheduleId", early.number - 1)
    JOIN schedules ON schedules.id = p."scheduleId"
    JOIN agents ON agents.id = schedules."agentId"
    JOIN missions ON missions.id = schedules."missionId"
    WHERE NOT EXISTS (
      SELECT FROM schedule_periods later
      JOIN schedule_periods earlier ON (earlier."scheduleId", earlier.number) = (later."scheduleId", later.number - 1)
      WHERE later."scheduleId" = p."scheduleId" AND later.number > early.number AND NOT later.timed
        AND (later.state, later."pauseReason", later.deleted)
          IS DISTINCT FROM (earlier.state, earlier."pauseReason", earlier.deleted))`
}

function skippedTooSoon(now: Date): Prisma.Sql {
  return Prisma.sql`${IN_ANY_WORKSPACE} AND "finishedAt" > ${now} AND state = 'skipped'`
}

/** Clears the setback flag of each schedule that has it because of a slot skipped while the clock was ahead. */
export async function forgetSetbacks(tx: Tx, now: Date): Promise<void> {
  await tx.$executeRaw`
    UPDATE schedules SET "setbackState" = NULL, "setbackReason" = NULL
    WHERE (id, "setbackReason") IN (SELECT "scheduleId", reason FROM runs WHERE ${skippedTooSoon(now)})`
}

/**
 * Plans again the past slots that were skipped as missed only because the clock was ahead, unless their schedule has
 * been changed since.
 */
export async function replanMissedSlots(tx: Tx, now: Date): Promise<void> {
  await tx.$executeRaw`
    WITH removed AS (
      DELETE FROM runs
      WHERE ${skippedTooSoon(now)} AND reason = 'missed' AND "waitingSince" IS NULL AND "scheduledFor" <= ${now}
        AND NOT EXISTS (SELECT FROM schedule_periods WHERE "scheduleId" = runs."scheduleId" AND since >= "scheduledFor"
          AND NOT (timed AND since > ${now}))
      RETURNING "scheduleId", "scheduledFor")
    UPDATE schedules SET "nextSlotAt" = slot
    FROM (SELECT "scheduleId", min("scheduledFor") AS slot FROM removed GROUP BY 1) earliest
    WHERE id = "scheduleId"`
}

/**
 * Deletes the unsent runs of slots that are in the future again, reopens the waits that expired too soon, and moves
 * stored times that are in the future back to `now`.
 */
export async function forgetTheFuture(tx: Tx, now: Date): Promise<void> {
  await tx.$executeRaw`
    DELETE FROM runs WHERE ${IN_ANY_WORKSPACE} AND "dueAt" > ${now} AND "scheduledFor" > ${now} AND "attemptCount" = 0`
  await tx.$executeRaw`
    UPDATE runs SET state = 'queued', reason = NULL, open = true, "finishedAt" = NULL
    WHERE ${skippedTooSoon(now)} AND "dueAt" <= ${now} AND "waitingSince" IS NOT NULL
      AND reason IN ('approval_expired', 'no_capacity', 'missed', 'frozen')
      AND (SELECT "archivedAt" IS NULL FROM missions WHERE id = runs."missionId")
      AND (origin = 'manual'
        OR EXISTS (SELECT FROM schedules WHERE id = "scheduleId" AND "deletedAt" IS NULL AND state <> 'paused'))`
  // Setting `slotCount` to 0 makes the `countStretches` task count the shortened stretch again.
  await tx.$executeRaw`
    UPDATE runs SET "missedThrough" = ${now}, "slotCount" = 0
    WHERE ${IN_ANY_WORKSPACE} AND "finishedAt" > ${now} AND "missedThrough" > ${now}`
  await tx.$executeRaw`
    UPDATE runs SET "checkAt" = ${now}, "startedAt" = least("startedAt", ${now})
    WHERE "checkAt" > ${now} AND state NOT IN ('pending_approval', 'queued')`
  await tx.$executeRaw`UPDATE schedule_periods SET since = ${now} WHERE since > ${now}`
  await tx.$executeRaw`UPDATE schedules SET "updatedAt" = ${now} WHERE "updatedAt" > ${now}`
  await tx.$executeRaw`DELETE FROM outages WHERE "startedAt" >= ${now}`
  await tx.$executeRaw`UPDATE outages SET "endedAt" = ${now} WHERE "endedAt" > ${now}`
  await tx.$executeRaw`UPDATE nodes SET "heartbeatAt" = ${now} WHERE "heartbeatAt" > ${now}`
}
