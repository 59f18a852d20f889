import { clamp } from 'es-toolkit'
import { DAY, MINUTE, SECOND } from '@/lib/base/time'
import type { RunRow } from '../row'

/** A slot counts as missed if the engine reaches it more than this long after it was due. */
export const MISSED_AFTER_MS = MINUTE
export const MAX_BACKLOG = 100

type Slot = Pick<RunRow, 'dueAt' | 'nextDueAt' | 'missed' | 'catchUpSeconds'>

/**
 * How long a slot may be caught up, or its start retried. A slot that no other follows gets the most. A manual run has
 * no policy for missed slots, and gets the least.
 */
export function graceMs({ dueAt, nextDueAt, missed, catchUpSeconds }: Slot): number {
  if (catchUpSeconds) return catchUpSeconds * SECOND
  if (missed && !nextDueAt) return DAY
  return clamp(nextDueAt ? (nextDueAt.getTime() - dueAt.getTime()) / 2 : 0, 2 * MINUTE, DAY)
}

/** Applies the schedule's policy for missed slots. Lateness is counted from `since`. */
export function fateOfSlot(slot: Slot, now: Date, since = slot.dueAt): 'run' | 'backlog' | 'missed' {
  const lateMs = now.getTime() - since.getTime()
  if (lateMs <= MISSED_AFTER_MS) return 'run'
  const tooLate = lateMs > graceMs(slot)
  // The default catch-up time ends before the next slot and would rule out any backlog, so only an explicit one
  // applies.
  if (slot.missed === 'all') return slot.catchUpSeconds && tooLate ? 'missed' : 'backlog'
  const superseded = slot.nextDueAt !== null && since < slot.nextDueAt && slot.nextDueAt <= now
  return slot.missed === 'latest' && !tooLate && !superseded ? 'run' : 'missed'
}
