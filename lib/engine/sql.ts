import type { JsonObject } from '@/lib/base/schemas'
import { Prisma, type Tx } from '@/lib/db/client'
import { anyOf, columnList } from '@/lib/db/rows'
import { type AgentRow, type RunRow, START_COLUMNS, type StartRow } from '@/lib/subjects/runs/row'
import { mayHavePlaceholder } from '@/lib/subjects/schedules/success-sql'
import type { InMission } from './secrets'

export function selectDueSchedules(tx: Tx, horizon: Date, limit: number): Promise<AgentRow[]> {
  return tx.$queryRaw`
    SELECT id, "agentId" FROM schedules WHERE "nextSlotAt" <= ${horizon} ORDER BY "nextSlotAt", "agentId" LIMIT ${limit}`
}

export async function countDueSchedules(tx: Tx, horizon: Date): Promise<number> {
  return tx.schedule.count({ where: { nextSlotAt: { lte: horizon } } })
}

export function selectChangingSchedules(tx: Tx, now: Date, limit: number): Promise<AgentRow[]> {
  return tx.$queryRaw`
    SELECT id, "agentId" FROM schedules
    WHERE "pausedUntil" <= ${now} OR (least("endsAt", "onlySlotAt") <= ${now} AND state <> 'ended') LIMIT ${limit}`
}

const WAITING = Prisma.sql`state IN ('pending_approval', 'queued')`

export function selectExpiredRuns(tx: Tx, now: Date, limit: number): Promise<AgentRow[]> {
  return tx.$queryRaw`SELECT id, "agentId" FROM runs WHERE "checkAt" <= ${now} AND ${WAITING} LIMIT ${limit}`
}

/** Thousands of runs may be held at once, so a larger input stays in its row until its request is about to leave. */
export const SMALL_INPUT_BYTES = 8192

const IS_SMALL = Prisma.raw(
  `octet_length(input::text) + coalesce(octet_length("previousResult"), 0)
    + coalesce(octet_length("upstreamResult"), 0) <= ${SMALL_INPUT_BYTES}`,
)
const SMALL_INPUT = Prisma.sql`"placeholderValues",
  CASE WHEN ${IS_SMALL} THEN input END AS "smallInput", CASE WHEN ${IS_SMALL} THEN "previousResult" END AS "previousResult",
  CASE WHEN ${IS_SMALL} THEN "upstreamResult" END AS "upstreamResult"`

const HAS_SECRETS = Prisma.sql`EXISTS (SELECT FROM mission_secrets WHERE "missionId" = runs."missionId") AS "hasSecrets"`

export interface WithSmallInput extends Pick<RunRow, 'placeholderValues' | 'previousResult' | 'upstreamResult'> {
  /** Null when the input and the results in it are large. All must then be read from the row. */
  smallInput: JsonObject | null
}

export type RunToStart = StartRow & WithSmallInput & InMission & { needsValues: boolean }

export function selectRunsToStart(tx: Tx, ids: string[]): Promise<RunToStart[]> {
  return tx.$queryRaw`
    SELECT ${columnList(START_COLUMNS)}, ${SMALL_INPUT}, ${HAS_SECRETS},
      "placeholderValues" IS NULL AND ${mayHavePlaceholder(Prisma.sql`input`)} AS "needsValues"
    FROM runs WHERE ${anyOf('id', ids)}`
}

export type WaitingSlot = Pick<RunRow, keyof AgentRow | 'dueAt' | 'nextDueAt' | 'missed' | 'catchUpSeconds'>

/** A page, by id, of the scheduled runs that wait in a queue, have never been sent, and that nobody approved. */
export function selectWaitingSlots(tx: Tx, afterId: string, limit: number): Promise<WaitingSlot[]> {
  return tx.$queryRaw`
    WITH waiting AS MATERIALIZED (
      SELECT id, "agentId", "dueAt", "nextDueAt", missed, "catchUpSeconds" FROM runs
      WHERE open AND state = 'queued' AND origin = 'schedule' AND "attemptCount" = 0 AND NOT approved)
    SELECT * FROM waiting WHERE id > ${afterId}::uuid ORDER BY id LIMIT ${limit}`
}

const CHECKED_COLUMNS = [
  'id',
  'agentId',
  'missionId',
  'actorId',
  'state',
  'open',
  'syncInput',
  'stopReason',
  'stopSent',
  'remoteId',
] as const

export type CheckedRun = Pick<RunRow, (typeof CHECKED_COLUMNS)[number]> & WithSmallInput & InMission

const CHECKED_RUN = Prisma.sql`${columnList(CHECKED_COLUMNS)}, ${SMALL_INPUT}, ${HAS_SECRETS}`

/** Suspended runs are left out, since there is nothing to ask about them. */
export function selectCheckedRuns(tx: Tx, ids: string[]): Promise<CheckedRun[]> {
  return tx.$queryRaw`SELECT ${CHECKED_RUN} FROM runs WHERE ${anyOf('id', ids)} AND "suspendedAt" IS NULL`
}

/** Takes the runs whose check is due, and moves `checkAt` to `until` so that other nodes do not check them too. */
export function takeRunsToCheck(
  tx: Tx,
  { now, until, limit, busyAgentIds }: { now: Date; until: Date; limit: number; busyAgentIds: string[] },
): Promise<CheckedRun[]> {
  return tx.$queryRaw`
    UPDATE runs SET "checkAt" = ${until} WHERE id = ANY(ARRAY(
      SELECT id FROM runs WHERE "checkAt" <= ${now} AND NOT ${WAITING} AND "agentId" <> ALL(${busyAgentIds}::uuid[])
      ORDER BY "checkAt" LIMIT ${limit} FOR NO KEY UPDATE SKIP LOCKED))
    RETURNING ${CHECKED_RUN}`
}
