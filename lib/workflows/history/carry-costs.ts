import { utcMonthOf } from '@/lib/base/month'
import { startOfUtcDay } from '@/lib/base/time'
import type { Tx } from '@/lib/db/client'
import type { ModelUsage } from '@/lib/subjects/runs/cost'
import type { RunRow } from '@/lib/subjects/runs/row'
import { SPENT_AT } from './cost-sql'

type Costed = Pick<RunRow, 'id' | 'cost' | 'usageCost'> & { modelUsage?: ModelUsage[] | null }

function linesOf({ id, cost, usageCost, modelUsage }: Costed, sign: 1 | -1): object[] {
  const used = modelUsage ?? [{ model: null, cost: cost ?? usageCost }]
  return used.map((line) => ({ runId: id, sign, used: line.model, amount: line.cost ?? 0 }))
}

/**
 * Usage counts a run in the month of its start, and a cap counts each amount in the month of its charge. This notes the
 * changes for which those differ, so that the two agree. Call it with every change that the caps are charged.
 */
export async function carryCosts(tx: Tx, changes: { before: Costed; after: Costed }[], now: Date): Promise<void> {
  const lines = changes.flatMap(({ before, after }) => [...linesOf(before, -1), ...linesOf(after, 1)])
  await tx.$executeRaw`
    INSERT INTO carried_costs AS carried
      ("runId", "workspaceId", "missionId", "agentId", "scheduleId", "spentAt", model, day, cost)
    SELECT id, "workspaceId", "missionId", "agentId", "scheduleId", ${SPENT_AT}, coalesce(used, model),
      ${startOfUtcDay(now)}::timestamptz, sum(sign * amount)
    FROM json_to_recordset(${JSON.stringify(lines)}::json) AS line("runId" uuid, sign int, used text, amount numeric)
      JOIN runs ON id = "runId"
    WHERE ${SPENT_AT} < ${utcMonthOf(now).from}
    GROUP BY id, coalesce(used, model) HAVING sum(sign * amount) <> 0
    ON CONFLICT ("workspaceId", day, "runId", model) DO UPDATE SET cost = carried.cost + excluded.cost`
}
