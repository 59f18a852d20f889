import { raiseAlerts } from '@/lib/alerts/raise'
import { audit, ENGINE } from '@/lib/audit/record'
import { later } from '@/lib/core/time'
import type { Schedule, Tx } from '@/lib/db/client'
import { pausedFor, stopSchedules } from './change'
import { alertOf, auditOf } from './notices'

/** Studio's own pause, which tells the owners. */
export async function pauseByStudio(
  tx: Tx,
  schedules: Schedule[],
  reason: 'failures' | 'unreadable',
  now: Date,
): Promise<void> {
  const changes = schedules.map((schedule) => ({
    schedule,
    patch: pausedFor(reason, now),
    // The slots of a timing that cannot be read get no runs, so the pause has to account for them.
    since: reason === 'unreadable' && schedule.nextSlotAt ? later(schedule.nextSlotAt, -1) : now,
  }))
  await stopSchedules(tx, changes, 'paused', now)
  await audit(
    tx,
    ENGINE,
    now,
    schedules.map((schedule) => auditOf(schedule, 'paused', { reason })),
  )
  await raiseAlerts(
    tx,
    now,
    schedules.map((schedule) => alertOf(schedule, 'paused_by_studio', reason)),
  )
}
