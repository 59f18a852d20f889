import { pick } from 'es-toolkit'
import { v7 as newId } from 'uuid'
import type { Tx } from '@/lib/db/client'
import { finish } from '@/lib/subjects/runs/life/finish'
import { isRetry } from '@/lib/subjects/runs/life/retry'
import type { RunChange, StartRow } from '@/lib/subjects/runs/row'
import { isWaiting } from '@/lib/subjects/runs/states'
import type { NewRun } from './plan'
import { nextSlotDueAt, type RetryingSchedule, retryDueAt, retryOf } from './retry-policy'
import {
  selectFailuresBehind,
  selectPendingRetries,
  selectRetriable,
  selectRetryingSchedules,
  type TryRow,
} from './retry-sql'

// A retry is a planned run, written in the transaction that stores the failure before it. So no crash loses it or makes
// two, and it starts as any run does. The runs' agents must be locked.

const KEPT = [
  'workspaceId',
  'agentId',
  'scheduleId',
  'origin',
  'overlap',
  'missed',
  'catchUpSeconds',
  'upstreamRunId',
] as const satisfies (keyof TryRow)[]

/** The retries of the failures among these changes, which must be stored already. */
export async function planRetries(tx: Tx, changes: RunChange[], now: Date): Promise<NewRun[]> {
  // A run that was `unknown` is closed, and has settled its slot. A late report of its failure starts nothing.
  const ids = changes.flatMap(({ run, patch }) =>
    run.origin === 'schedule' && run.open && patch.state === 'failed' ? run.id : [],
  )
  const failures = ids.length > 0 ? await selectRetriable(tx, ids) : []
  const schedules = await selectRetryingSchedules(tx, failures)
  return failures.flatMap((failed): NewRun[] => {
    const schedule = schedules.get(failed.scheduleId) as RetryingSchedule
    const dueAt = retryDueAt(schedule, failed, now)
    if (!dueAt) return []
    const nextDueAt = nextSlotDueAt(schedule, failed)
    return [
      {
        ...pick(failed, KEPT),
        // These go with the input, which is the schedule's present one.
        ...pick(schedule, ['missionId', 'actorId', 'timeoutSeconds']),
        ...{ id: newId(), state: 'planned', reason: null, open: true, scheduledFor: null, dueAt, nextDueAt },
        ...{ retryOfId: failed.id, repeatedSlot: failed.slot, tryNumber: failed.tryNumber + 1 },
        // A follower's runs wait their turn, and so do their retries.
        backlog: failed.backlog && nextDueAt === null,
      },
    ]
  })
}

type Ended = Pick<StartRow, 'id' | 'origin' | 'scheduledFor' | 'state' | 'reason'>

/**
 * The ends by which slots count. A failure that is tried again settles nothing yet. A retry that never began leaves the
 * failure before it as the slot's last try.
 */
export async function endsOfSlots<Run extends Ended>(tx: Tx, ended: Run[], retries: NewRun[]): Promise<Run[]> {
  const retried = new Set(retries.map(({ retryOfId }) => retryOfId))
  const last = ended.filter(({ id, origin }) => origin === 'schedule' && !retried.has(id))
  const dropped = last.flatMap((run) => (isRetry(run) && ['skipped', 'cancelled'].includes(run.state) ? run.id : []))
  if (dropped.length === 0) return last
  const failures = new Map((await selectFailuresBehind(tx, dropped)).map(({ retryId, ...run }) => [retryId, run]))
  return last.map((run) => (failures.has(run.id) ? { ...run, ...failures.get(run.id), state: 'failed' } : run))
}

/** What an edit that has been stored makes of these schedules' pending retries. */
export async function reviseRetries(tx: Tx, scheduleIds: string[], now: Date): Promise<RunChange[]> {
  const pending = scheduleIds.length > 0 ? await selectPendingRetries(tx, scheduleIds) : []
  const schedules = await selectRetryingSchedules(tx, pending)
  return pending.map((run) => {
    const schedule = schedules.get(run.scheduleId) as RetryingSchedule
    if (run.tryNumber - 1 > (retryOf(schedule)?.times ?? 0))
      return { run, patch: finish('skipped', 'retry_removed', now) }
    const nextDueAt = nextSlotDueAt(schedule, run)
    if (nextDueAt && nextDueAt <= run.dueAt) return { run, patch: finish('skipped', 'retry_late', now) }
    const expiresSooner = isWaiting(run.state) && nextDueAt && !(run.checkAt && run.checkAt <= nextDueAt)
    return { run, patch: { nextDueAt, checkAt: expiresSooner ? nextDueAt : undefined } }
  })
}
