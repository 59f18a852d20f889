import { utcMonthOf } from '@/lib/base/month'
import { type CostMonth, Prisma, type Tx } from '@/lib/db/client'
import type { CapMonth } from './caps'

/** Every workspace and mission that has a cap. */
const CAPS = Prisma.sql`(
  SELECT id AS "subjectId", id AS "workspaceId", "maxCostPerMonth" AS cap FROM workspaces WHERE "maxCostPerMonth" IS NOT NULL
  UNION ALL
  SELECT id, "workspaceId", "maxCostPerMonth" FROM missions WHERE "maxCostPerMonth" IS NOT NULL)`

/** Those, each with this month's spending: the columns of `CapMonth`. */
export function capMonths(now: Date): Prisma.Sql {
  return Prisma.sql`(
    SELECT caps.*, coalesce(cost, 0) AS cost, "shortOf", "forecastOver" FROM ${CAPS} caps
    LEFT JOIN cost_months m ON m."subjectId" = caps."subjectId" AND m.month = ${utcMonthOf(now).from})`
}

/** Of a row of `capMonths`. It is `isCapSpent` in SQL. */
export const IS_CAP_SPENT = Prisma.sql`greatest(cost, "shortOf") >= cap`

/** The `SpentCaps` of `workspaces w`. The subquery names no outer row, so it runs once for any number of agents. */
export function spentCapsColumn(now: Date): Prisma.Sql {
  return Prisma.sql`(
    SELECT jsonb_object_agg("workspaceId", caps) FROM (
      SELECT "workspaceId", jsonb_object_agg("subjectId", cap) AS caps FROM ${capMonths(now)} months
      WHERE ${IS_CAP_SPENT} GROUP BY 1) spent) -> w.id::text`
}

/** Those of these workspaces and missions that have a cap. */
export function selectCapMonths(tx: Tx, subjectIds: string[], now: Date): Promise<CapMonth[]> {
  return tx.$queryRaw`SELECT * FROM ${capMonths(now)} months WHERE "subjectId" = ANY(${subjectIds}::uuid[])`
}

/**
 * Adds to the month's spending of workspaces and missions, and locks it until the transaction ends. Lock all of a
 * transaction's months in one call, after its agents, since one order for everybody prevents deadlocks.
 */
export async function addToMonths(tx: Tx, amounts: Pick<CostMonth, 'subjectId' | 'cost'>[], now: Date): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO cost_months ("subjectId", month, cost)
    SELECT "subjectId", ${utcMonthOf(now).from}::timestamptz, sum(cost)
    FROM json_populate_recordset(NULL::cost_months, ${JSON.stringify(amounts)}::json) GROUP BY 1 ORDER BY 1
    ON CONFLICT ("subjectId", month) DO UPDATE SET cost = cost_months.cost + excluded.cost`
}

export function lockMonths(tx: Tx, subjectIds: string[], now: Date): Promise<void> {
  const nothing = subjectIds.map((subjectId) => ({ subjectId, cost: new Prisma.Decimal(0) }))
  return addToMonths(tx, nothing, now)
}

/** The month must be locked. */
export async function markMonth(
  tx: Tx,
  subjectId: string,
  data: Partial<Pick<CostMonth, 'shortOf' | 'forecastOver'>>,
  now: Date,
): Promise<void> {
  await tx.costMonth.updateMany({ where: { subjectId, month: utcMonthOf(now).from }, data })
}
