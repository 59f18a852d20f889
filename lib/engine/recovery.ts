import type { Studio } from '@/lib/core/studio'
import { SECOND } from '@/lib/core/time'
import { Prisma, type Schedule } from '@/lib/db/client'
import { lockAgents, lockAllAgents } from '@/lib/db/sql/agents'
import { forgetTheFuture, selectOrphanedRuns } from '@/lib/db/sql/engine'
import { patchRows, selectRows } from '@/lib/db/sql/rows'
import { selectRuns } from '@/lib/db/sql/runs'
import { firstSlotAfter } from '@/lib/schedules/change'
import { DELIVERY_QUEUE } from './deliveries'

const MOST_ORPHANS = 5000
/** A smaller step back only makes the next slot seem further off. */
const REWIND_BEYOND_MS = 30 * SECOND

/** Queues again what a dead node held, and any unsent run whose queue job is gone. */
export async function recoverDeliveries({ db, deliveries }: Studio): Promise<boolean> {
  await deliveries.reclaim()
  const suspects = await selectOrphanedRuns(db, DELIVERY_QUEUE, MOST_ORPHANS)
  if (suspects.length === 0) return false
  const agentIds = new Set(suspects.map(({ agentId }) => agentId))
  await db.$transaction(async (tx) => {
    await lockAgents(tx, agentIds)
    const orphans = await selectOrphanedRuns(tx, DELIVERY_QUEUE, MOST_ORPHANS)
    await deliveries.assign(
      tx,
      orphans.filter(({ agentId }) => agentIds.has(agentId)),
    )
  })
  return true
}

export function clockWentBack(latestHeartbeatAt: Date | null, now: Date): boolean {
  return latestHeartbeatAt !== null && latestHeartbeatAt.getTime() - now.getTime() > REWIND_BEYOND_MS
}

/** Works every next slot out again from the corrected time. A slot that already ran keeps its run, and gets no other. */
export async function rewind({ db, clock, log, deliveries }: Studio): Promise<boolean> {
  log.warn('The clock went back, so every next slot is worked out again')
  await db.$transaction(async (tx) => {
    await lockAllAgents(tx)
    const now = clock.now()
    await forgetTheFuture(tx, now)
    const schedules = await selectRows<Schedule>(
      tx,
      'schedules',
      '*',
      Prisma.sql`state = 'active' AND coalesce("nextSlotAt" > ${now}, true)`,
    )
    await patchRows(
      tx,
      'schedules',
      schedules.map((each) => ({ id: each.id, nextSlotAt: firstSlotAfter(each, now), plannedSlotAt: null })),
    )
    const unsent = await selectRuns(tx, Prisma.sql`open AND state IN ('planned', 'starting')`)
    await deliveries.assign(
      tx,
      unsent.map((run) => ({ ...run, dueAt: now })),
    )
  })
  return true
}
