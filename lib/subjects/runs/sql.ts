import { difference } from 'es-toolkit'
import { Prisma, type Tx } from '@/lib/db/client'
import { anyOf, selectRows } from '@/lib/db/rows'
import { IN_BACKFILL } from './backfill-sql'
import { type AttemptRow, LARGE_COLUMNS, type ListedRow, type RecordedRow, type RunRow } from './row'
import { UNSENT_STATES } from './states'

function selectRunsWithout<Left extends keyof RunRow>(
  tx: Tx,
  left: readonly Left[],
  condition: Prisma.Sql,
): Promise<Omit<RunRow, Left>[]> {
  const columns = difference<keyof RunRow>(Object.values(Prisma.RunScalarFieldEnum), left)
  return selectRows<RunRow>(tx, 'runs', columns, condition)
}

export function selectRuns(tx: Tx, condition: Prisma.Sql): Promise<RunRow[]> {
  return selectRows<RunRow>(tx, 'runs', '*', condition)
}

export function selectRunsById(tx: Tx, ids: Iterable<string>): Promise<RunRow[]> {
  return selectRuns(tx, anyOf('id', ids))
}

export function selectRecordedRows(tx: Tx, ids: string[]): Promise<RecordedRow[]> {
  return selectRunsWithout(tx, ['input', 'previousResult', 'upstreamResult'], anyOf('id', ids))
}

export async function selectAttemptRows(tx: Tx, ids: string[]): Promise<AttemptRow[]> {
  return ids.length > 0 ? selectRunsWithout(tx, LARGE_COLUMNS, anyOf('id', ids)) : []
}

export type RecentRun = Pick<RunRow, 'id' | 'scheduleId' | 'state' | 'reason' | 'dueAt' | 'slotCount' | 'open'>

/** Each schedule's latest runs, oldest first. */
export function selectRecentRuns(tx: Tx, scheduleIds: string[], count: number): Promise<RecentRun[]> {
  return tx.$queryRaw`
    SELECT recent.* FROM unnest(${scheduleIds}::uuid[]) AS schedule, LATERAL (
      SELECT id, "scheduleId", state, reason, "dueAt", "slotCount", open FROM runs
      WHERE "scheduleId" = schedule AND state <> 'planned' ORDER BY "dueAt" DESC, id DESC LIMIT ${count}
    ) recent ORDER BY "dueAt", id`
}

/** Removes the runs planned for slots that are still ahead, so that they can be worked out again. */
export async function deletePlannedAhead(tx: Tx, scheduleIds: string[], now: Date): Promise<void> {
  await tx.$executeRaw`
    DELETE FROM runs WHERE open AND ${anyOf('scheduleId', scheduleIds)} AND state = 'planned' AND "scheduledFor" > ${now}`
}

/** Scheduled and backfill runs that have not begun, or whose start may yet be tried again. */
export function selectUnsettled(tx: Tx, column: 'scheduleId' | 'agentId', ids: string[]): Promise<AttemptRow[]> {
  const unsent = Prisma.sql`open AND (origin = 'schedule' OR ${IN_BACKFILL}) AND state = ANY(${UNSENT_STATES}::"RunState"[])`
  return selectRunsWithout(tx, LARGE_COLUMNS, Prisma.sql`${anyOf(column, ids)} AND ${unsent}`)
}

/** A mission's runs of any origin that have not begun, or whose start may yet be tried again. */
export function selectUnsentInMission(tx: Tx, missionId: string): Promise<AttemptRow[]> {
  const unsent = Prisma.sql`open AND "missionId" = ${missionId}::uuid AND state = ANY(${UNSENT_STATES}::"RunState"[])`
  return selectRunsWithout(tx, LARGE_COLUMNS, unsent)
}

/** Newest first. The columns that may be large are left out, since a list shows none of them. */
export function selectRunPage(
  tx: Tx,
  condition: Prisma.Sql,
  before: Pick<RunRow, 'dueAt' | 'id'> | undefined,
  limit: number,
): Promise<ListedRow[]> {
  const position = before ? Prisma.sql`("dueAt", id) < (${before.dueAt}, ${before.id}::uuid)` : Prisma.sql`true`
  return selectRunsWithout(
    tx,
    [...LARGE_COLUMNS, 'attempts'],
    Prisma.sql`${condition} AND ${position} ORDER BY "dueAt" DESC, id DESC LIMIT ${limit}`,
  )
}
