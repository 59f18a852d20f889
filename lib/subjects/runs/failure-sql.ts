import { Prisma, type Tx } from '@/lib/db/client'
import type { RunRow } from './row'

/** A subquery for the `reason` and `detail` of a schedule's latest failure, if that is among its last 20 runs. */
export function latestFailureOf(scheduleId: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`(
    SELECT reason, detail FROM (
      SELECT reason, detail, state, origin, "dueAt" FROM runs WHERE "scheduleId" = ${scheduleId}
      ORDER BY "dueAt" DESC LIMIT 20
    ) AS recent WHERE state IN ('failed', 'timed_out') AND origin = 'schedule' ORDER BY "dueAt" DESC LIMIT 1)`
}

export type LatestFailure = Pick<RunRow, 'scheduleId' | 'reason' | 'detail'>

export function selectLatestFailures(tx: Tx, scheduleIds: string[]): Promise<LatestFailure[]> {
  return tx.$queryRaw`
    SELECT schedule AS "scheduleId", failure.*
    FROM unnest(${scheduleIds}::uuid[]) AS schedule, LATERAL ${latestFailureOf(Prisma.sql`schedule`)} failure`
}
