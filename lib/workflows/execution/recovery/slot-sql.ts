import { later, SECOND } from '@/lib/base/time'
import { Prisma, type Tx } from '@/lib/db/client'
import type { RunRow } from '@/lib/subjects/runs/row'
import type { RunReason } from '@/lib/subjects/runs/states'
import { MAX_SPREAD_SECONDS } from '@/lib/subjects/schedules/schemas'
import type { PickedSlot } from './schemas'

/** A slot that was skipped for one of these had no work to do. */
const NO_WORK: RunReason[] = ['excluded', 'upstream_day_off', 'upstream_failed', 'upstream_skipped', 'upstream_hidden']

export interface Span {
  from: Date
  to: Date
}

/** `chosen` is a condition on `schedules`. */
export interface Search extends Span {
  workspaceId: string
  scheduleId?: string
  chosen: Prisma.Sql
}

function ofChosen({ workspaceId, scheduleId, chosen }: Search): Prisma.Sql {
  return Prisma.sql`"workspaceId" = ${workspaceId}::uuid
    ${scheduleId ? Prisma.sql`AND "scheduleId" = ${scheduleId}::uuid` : Prisma.empty}
    AND "scheduleId" IN (SELECT id FROM schedules WHERE ${chosen} AND "deletedAt" IS NULL)
    AND coalesce(reason, '') <> ALL(${[...NO_WORK, 'rejected']}::text[])`
}

/** Of a run that has done its slot's work, or may have. */
const DONE = `state IN ('succeeded', 'unknown')`
/** A repeat that has done its slot's work, may have, or is at it. */
const SEEN_TO = `(repeat.open OR repeat.${DONE})`

/** Whether a slot has such a repeat. The first two are columns of the outer query. */
function repeatsOf(scheduleId: string, slot: string, condition: string): Prisma.Sql {
  return Prisma.raw(`EXISTS (
    SELECT FROM runs repeat WHERE repeat."scheduleId" = ${scheduleId} AND repeat."repeatedSlot" = ${slot} AND ${condition})`)
}

/** The oldest failed or missed slots that have a row to themselves, and that no later run has made good or is at. */
export function selectFailedSlots(tx: Tx, search: Search, limit: number): Promise<PickedSlot[]> {
  const { from, to } = search
  return tx.$queryRaw`
    SELECT found.* FROM unnest('{failed,timed_out,skipped}'::"RunState"[]) AS wanted, LATERAL (
      SELECT "scheduleId", "scheduledFor" AS slot FROM runs
      WHERE ${ofChosen(search)} AND state = wanted AND "missedThrough" IS NULL AND NOT open
        AND "dueAt" BETWEEN ${from} AND ${later(to, MAX_SPREAD_SECONDS * SECOND)} AND "scheduledFor" BETWEEN ${from} AND ${to}
        AND NOT ${repeatsOf('runs."scheduleId"', 'runs."scheduledFor"', SEEN_TO)}
      ORDER BY "dueAt" LIMIT ${limit}) found`
}

/** The rows that stand for many missed slots, some of them in the span. */
export async function selectMissedStretchIds(tx: Tx, search: Search, limit: number): Promise<string[]> {
  const rows = await tx.$queryRaw<{ id: string }[]>`
    SELECT id FROM runs WHERE ${ofChosen(search)} AND "missedThrough" >= ${search.from} AND "scheduledFor" <= ${search.to}
    ORDER BY "scheduledFor" LIMIT ${limit}`
  return rows.map(({ id }) => id)
}

/** The slots of these schedules, within the span, that a later run has made good or is at. */
export function selectRepeatedSlots(
  tx: Tx,
  scheduleIds: string[],
  { from, to }: Span,
  limit: number,
): Promise<PickedSlot[]> {
  return tx.$queryRaw`
    SELECT DISTINCT "scheduleId", "repeatedSlot" AS slot FROM runs repeat
    WHERE "scheduleId" = ANY(${scheduleIds}::uuid[]) AND "repeatedSlot" BETWEEN ${from} AND ${to}
      AND ${Prisma.raw(SEEN_TO)}
    ORDER BY slot LIMIT ${limit}`
}

/** The oldest slots of a schedule that have a run, and had work to do. */
export function selectSlotsWithRuns(
  tx: Tx,
  scheduleId: string,
  { from, to }: Span,
  limit: number,
): Promise<PickedSlot[]> {
  return tx.$queryRaw`
    SELECT "scheduleId", "scheduledFor" AS slot FROM runs
    WHERE "scheduleId" = ${scheduleId}::uuid AND "scheduledFor" BETWEEN ${from} AND ${to}
      AND coalesce(reason, '') <> ALL(${NO_WORK}::text[])
    ORDER BY "scheduledFor" LIMIT ${limit}`
}

export interface SlotRecord extends PickedSlot, Pick<RunRow, 'reason' | 'upstreamRunId'> {
  /** Of its first run, or of the row that stands for it among others. Null if it has neither. */
  state: RunRow['state'] | null
  /** Null unless it has a run to itself. */
  runId: string | null
  underWay: boolean
  /** Whether a run of it has done its work, or may have. */
  done: boolean
}

/** What has become of each of these slots so far, oldest first. */
export function selectSlotRecords(tx: Tx, slots: PickedSlot[]): Promise<SlotRecord[]> {
  return tx.$queryRaw`
    SELECT given.*, run.state, run.reason, run."upstreamRunId",
      CASE WHEN run."scheduledFor" = slot THEN run.id END AS "runId",
      run.open IS TRUE OR ${repeatsOf('given."scheduleId"', 'slot', 'repeat.open')} AS "underWay",
      run.${Prisma.raw(DONE)} IS TRUE OR ${repeatsOf('given."scheduleId"', 'slot', `repeat.${DONE}`)} AS done
    FROM (
      SELECT DISTINCT * FROM json_to_recordset(${JSON.stringify(slots)}::json) AS listed ("scheduleId" uuid, slot timestamptz)
    ) given LEFT JOIN LATERAL (
      SELECT id, state, reason, open, "upstreamRunId", "scheduledFor", "missedThrough" FROM runs
      WHERE "scheduleId" = given."scheduleId" AND "scheduledFor" <= slot ORDER BY "scheduledFor" DESC LIMIT 1
    ) run ON coalesce(run."missedThrough", run."scheduledFor") >= slot
    ORDER BY slot, given."scheduleId"`
}

/** Whether a retry or a backfill is about to do a slot's work, or is at it. */
export async function isTriedAgain(tx: Tx, { scheduleId, slot }: PickedSlot): Promise<boolean> {
  const OR = [{ tryNumber: { gt: 1 } }, { backfillId: { not: null } }]
  return (await tx.run.count({ where: { scheduleId, repeatedSlot: slot, open: true, OR } })) > 0
}
