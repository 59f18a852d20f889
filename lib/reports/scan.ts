import type { Actor } from '@/lib/core/actor'
import type { Tx } from '@/lib/db/client'
import type { RunScan } from '@/lib/db/sql/reports'
import { runFilterSql } from '@/lib/runs/filter'
import type { RunFilter } from '@/lib/runs/schemas'
import { isFinal } from '@/lib/runs/states'

/**
 * Puts the limit on the rows that are read, and not on those that match: two filters that seldom meet would otherwise
 * go through a whole history to find a few runs.
 */
export async function scanOf(db: Tx, actor: Actor, filter: RunFilter, limit: number): Promise<RunScan> {
  const { from, to } = filter
  return {
    indexed: await runFilterSql(db, actor, { ...narrowest(filter), from, to }),
    wanted: await runFilterSql(db, actor, filter),
    limit,
  }
}

/** The one condition that is likely to leave the fewest runs. Each has an index. */
function narrowest({ scheduleId, reason, origin, missionId, agent, state }: RunFilter): RunFilter {
  if (state && !isFinal(state)) return { state }
  if (scheduleId) return { scheduleId }
  if (reason) return { reason }
  if (origin === 'manual') return { origin }
  if (missionId) return { missionId }
  return agent ? { agent } : { state }
}
