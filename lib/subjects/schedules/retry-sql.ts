import { Prisma, type Tx } from '@/lib/db/client'
import { anyOf, columnList, selectRows } from '@/lib/db/rows'
import { type RunRow, START_COLUMNS, type StartRow } from '@/lib/subjects/runs/row'
import { type FailedTry, RETRYING_COLUMNS, type RetryingSchedule } from './retry-policy'

export type TryRow = StartRow & FailedTry & Pick<RunRow, 'upstreamRunId'> & { slot: Date }

const SLOT = Prisma.sql`coalesce(runs."scheduledFor", runs."repeatedSlot")`

function selectTries(tx: Tx, condition: Prisma.Sql): Promise<TryRow[]> {
  return tx.$queryRaw`
    SELECT ${columnList([...START_COLUMNS, 'tryNumber', 'stopReason', 'haltedBy', 'upstreamRunId'])}, ${SLOT} AS slot,
      (SELECT "dueAt" FROM runs next WHERE next."scheduleId" = runs."scheduleId" AND next."scheduledFor" > ${SLOT}
        ORDER BY next."scheduledFor" LIMIT 1) AS "laterDueAt"
    FROM runs WHERE ${condition}`
}

/** Those of the runs whose schedule has a retry policy, in a mission that is not archived. */
export function selectRetriable(tx: Tx, ids: string[]): Promise<TryRow[]> {
  const hasPolicy = Prisma.sql`(SELECT retry IS NOT NULL AND (SELECT "archivedAt" IS NULL FROM missions WHERE id = s."missionId")
    FROM schedules s WHERE id = runs."scheduleId")`
  return selectTries(tx, Prisma.sql`${anyOf('id', ids)} AND ${hasPolicy}`)
}

/** The retries of these schedules that have yet to be admitted. */
export function selectPendingRetries(tx: Tx, scheduleIds: string[]): Promise<TryRow[]> {
  const pending = Prisma.sql`open AND "tryNumber" > 1 AND "admittedAt" IS NULL`
  return selectTries(tx, Prisma.sql`${anyOf('scheduleId', scheduleIds)} AND ${pending}`)
}

export async function selectRetryingSchedules(tx: Tx, tries: TryRow[]): Promise<Map<string | null, RetryingSchedule>> {
  const ids = tries.flatMap(({ scheduleId }) => scheduleId ?? [])
  const schedules = ids.length
    ? await selectRows<RetryingSchedule>(tx, 'schedules', RETRYING_COLUMNS, anyOf('id', ids))
    : []
  return new Map(schedules.map((schedule) => [schedule.id, schedule]))
}

type Failure = Pick<RunRow, 'id' | 'reason'> & { retryId: string }

/** For each of these ended retries whose job never began, the failure that it was to make good. */
export function selectFailuresBehind(tx: Tx, retryIds: string[]): Promise<Failure[]> {
  // Retention may have removed the failed run while its retry waited.
  return tx.$queryRaw`
    SELECT retry.id AS "retryId", coalesce(failed.id, retry.id) AS id, coalesce(failed.reason, 'job_failed') AS reason
    FROM runs retry LEFT JOIN runs failed ON failed.id = retry."retryOfId"
    WHERE retry.id = ANY(${retryIds}::uuid[]) AND retry."startedAt" IS NULL`
}

export type RetryFacts = Pick<
  RunRow,
  'id' | 'retryOfId' | 'tryNumber' | 'state' | 'reason' | 'detail' | 'dueAt' | 'startedAt'
>

/** The retries of the slots of these scheduled runs, in the order of their tries. */
export async function selectRetriesOf(
  tx: Tx,
  runs: Pick<RunRow, 'origin' | 'state' | 'scheduleId' | 'scheduledFor' | 'repeatedSlot'>[],
): Promise<RetryFacts[]> {
  const slots = runs.flatMap(({ origin, state, scheduleId, scheduledFor, repeatedSlot }) =>
    origin === 'schedule' && state === 'failed' ? { schedule: scheduleId, slot: scheduledFor ?? repeatedSlot } : [],
  )
  if (slots.length === 0) return []
  return tx.$queryRaw`
    SELECT id, "retryOfId", "tryNumber", state, reason, detail, "dueAt", "startedAt"
    FROM (SELECT DISTINCT * FROM json_to_recordset(${JSON.stringify(slots)}::json) AS given (schedule uuid, slot timestamptz)) slots
    JOIN runs ON "scheduleId" = schedule AND "repeatedSlot" = slot AND "tryNumber" > 1
    ORDER BY "tryNumber"`
}
