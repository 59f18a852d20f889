import { Prisma, type Tx } from '@/lib/db/client'
import { columnList } from '@/lib/db/rows'
import type { RunRow } from '@/lib/subjects/runs/row'
import { RHYTHM_COLUMNS, type Rhythm } from './slots'

type RunAhead = Pick<RunRow, 'state' | 'reason' | 'dueAt'> & { scheduleId: string; scheduledFor: Date }

/** The slots' first runs that are not due yet, soonest first. */
export function selectRunsAhead(tx: Tx, scheduleIds: string[], now: Date, limit: number): Promise<RunAhead[]> {
  return tx.$queryRaw`
    SELECT "scheduleId", "scheduledFor", "dueAt", state, reason FROM runs
    WHERE "scheduleId" = ANY(${scheduleIds}::uuid[]) AND "dueAt" > ${now} AND "scheduledFor" IS NOT NULL
    ORDER BY "dueAt" LIMIT ${limit}`
}

/** How many of a schedule's periods `selectLatestRhythms` reads. */
const LATEST_PERIODS = 10

type PastRhythm = Required<Rhythm> & { scheduleId: string; since: Date }

/** Oldest first. Each schedule's first stands for those before it, so it begins when the schedule did. */
export function selectLatestRhythms(tx: Tx, scheduleIds: string[]): Promise<PastRhythm[]> {
  return tx.$queryRaw`
    SELECT "scheduleId", ${columnList(RHYTHM_COLUMNS, 'period.')},
      CASE WHEN number = min(number) OVER (PARTITION BY id) THEN "createdAt" ELSE since END AS since
    FROM schedules, LATERAL (
      SELECT * FROM schedule_periods WHERE "scheduleId" = schedules.id ORDER BY number DESC LIMIT ${LATEST_PERIODS}) period
    WHERE id = ANY(${scheduleIds}::uuid[]) ORDER BY number`
}

/** With the rhythm that its schedule had then. */
export interface SkippedStretch extends Required<Rhythm> {
  id: string
  scheduleId: string
  scheduledFor: Date
  missedThrough: Date
  reason: RunRow['reason']
}

/** Joins to each of `runs` the `timing` that its schedule had at its slot, or else the first that it had. */
export const TIMING_THEN = Prisma.sql`JOIN LATERAL (
    SELECT ${columnList(RHYTHM_COLUMNS)} FROM schedule_periods
    WHERE "scheduleId" = runs."scheduleId" AND (since < runs."scheduledFor" OR number = 1)
    ORDER BY number DESC LIMIT 1) timing ON true`

/** Those of the runs that stand for several slots. */
export function selectStretches(tx: Tx, runIds: string[]): Promise<SkippedStretch[]> {
  return tx.$queryRaw`
    SELECT runs.id, "scheduleId", "scheduledFor", "missedThrough", reason, timing.* FROM runs ${TIMING_THEN}
    WHERE runs.id = ANY(${runIds}::uuid[]) AND "missedThrough" IS NOT NULL`
}
