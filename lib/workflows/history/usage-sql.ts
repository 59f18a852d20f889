import type { Prisma, Tx } from '@/lib/db/client'
import { COST, IS_PRICED } from './cost-sql'

export interface ScheduleUsage {
  scheduleId: string | null
  scheduleName: string | null
  runs: number
  tokens: number | null
  cost: number | null
  unpricedRuns: number
}

/** Those with the most tokens first. */
export function selectUsageBySchedule(tx: Tx, condition: Prisma.Sql, limit: number): Promise<ScheduleUsage[]> {
  return tx.$queryRaw`
    SELECT heaviest.*, (SELECT name FROM schedules WHERE id = "scheduleId") AS "scheduleName" FROM (
      SELECT "scheduleId", count(*)::int AS runs, sum(tokens) AS tokens, sum(${COST})::numeric::float AS cost,
        (count(*) FILTER (WHERE NOT ${IS_PRICED}))::int AS "unpricedRuns"
      FROM runs WHERE ${condition} GROUP BY "scheduleId"
      ORDER BY sum(tokens) DESC NULLS LAST, runs DESC, "scheduleId" LIMIT ${limit}) heaviest`
}
