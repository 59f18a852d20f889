import { later, SECOND } from '@/lib/base/time'
import type { Schedule } from '@/lib/db/client'
import type { RunRow } from '@/lib/subjects/runs/row'
import { spreadMs } from './forecast'
import type { Retry } from './retry-schema'

export const RETRYING_COLUMNS = [
  'id',
  'missionId',
  'actorId',
  'timeoutSeconds',
  'retry',
  'state',
  'pausedUntil',
  'withdrawnAt',
  'deletedAt',
  'nextSlotAt',
  'spreadSeconds',
  'timezone',
] as const satisfies (keyof Schedule)[]

export type RetryingSchedule = Pick<Schedule, (typeof RETRYING_COLUMNS)[number]>

/** `laterDueAt` is when the first stored run of a later slot is due. */
type Try = Pick<RunRow, 'tryNumber' | 'nextDueAt'> & { laterDueAt: Date | null }

export type FailedTry = Try & Pick<RunRow, 'reason' | 'stopReason' | 'haltedBy'>

export function retryOf({ retry }: Pick<Schedule, 'retry'>): Retry | null {
  return retry as Retry | null
}

/**
 * When the slot after a try's own is due. The timing may have changed since the try was planned, so the sooner of the
 * old and the new counts. Null when the clock gives the schedule no further slot.
 */
export function nextSlotDueAt(schedule: RetryingSchedule, { nextDueAt, laterDueAt }: Try): Date | null {
  const { nextSlotAt } = schedule
  if (!nextDueAt && !nextSlotAt) return null
  const unplanned = nextSlotAt && later(nextSlotAt, spreadMs(schedule, nextSlotAt, null))
  return new Date(Math.min(...[nextDueAt, laterDueAt, unplanned].flatMap((at) => at?.getTime() ?? [])))
}

/** When a job that has just failed is tried again. Null if this failure settles its slot. */
export function retryDueAt(schedule: RetryingSchedule, failed: FailedTry, now: Date): Date | null {
  const retry = retryOf(schedule)
  if (!retry || failed.tryNumber > retry.times) return null
  // Somebody wanted this job to end, whatever its agent then made of that.
  if (failed.stopReason || failed.haltedBy || failed.reason === 'call_rejected') return null
  const { state, pausedUntil, withdrawnAt, deletedAt } = schedule
  // An ended schedule still owes its last slot, as one that runs once does.
  if (deletedAt || withdrawnAt || (state === 'paused' && !(pausedUntil && pausedUntil <= now))) return null
  const dueAt = later(now, retry.afterSeconds * SECOND)
  const limit = nextSlotDueAt(schedule, failed)
  return limit && limit <= dueAt ? null : dueAt
}
