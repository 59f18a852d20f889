import { pick } from 'es-toolkit'
import { latest } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { PauseReason, Schedule, SchedulePeriod, Tx } from '@/lib/db/client'
import { insertRows, patchRows } from '@/lib/db/rows'
import { deletePlannedAhead } from '@/lib/subjects/runs/sql'
import type { DaysOff } from './days-off'
import { loadPlanConditions, planSlots } from './plan'
import { unlessUnreadable } from './readable'
import type { ScheduleRow } from './row'
import { loadDaysOffForSlots, RHYTHM_COLUMNS, slotsFor } from './slots'
import { insertSlotRuns } from './store-runs'

export interface ScheduleChange<Row = ScheduleRow> {
  schedule: Row
  patch: Partial<Schedule>
  /** The change applies to the slots after this instant. It defaults to now. */
  since?: Date
  /** Whether the change happened because a set time came, such as the end of a pause, and not because of a request. */
  timed?: boolean
}

export const NOT_PAUSED = {
  pauseReason: null,
  pausedAt: null,
  pausedBy: null,
  pauseNote: null,
  pausedUntil: null,
  pausedUntilZone: null,
}

export function pausedFor(pauseReason: PauseReason, now: Date): Partial<Schedule> {
  return { ...NOT_PAUSED, state: 'paused', pauseReason, pausedAt: now }
}

export function periodOf(schedule: ScheduleRow, since: Date, timed = false): SchedulePeriod {
  const timing = pick(schedule, [...RHYTHM_COLUMNS, 'spreadSeconds'])
  const pause = pick(schedule, ['state', 'pauseReason', 'pausedBy', 'pauseNote', 'pausedUntil'])
  const deleted = schedule.deletedAt !== null
  return { ...timing, ...pause, scheduleId: schedule.id, number: schedule.revision, since, deleted, timed }
}

type StoredSlots = Pick<Schedule, 'nextSlotAt' | 'plannedSlotAt' | 'onlySlotAt'>

/**
 * What the engine keeps of a schedule's slots after an instant. A schedule whose timing cannot be read is made due at
 * once, so that the planner pauses it and alerts its owners.
 */
export function storedSlots(schedule: ScheduleRow, daysOff: DaysOff, since: Date): StoredSlots {
  const isActive = schedule.state === 'active'
  function read(): StoredSlots {
    const slots = slotsFor(schedule, daysOff)
    return { nextSlotAt: isActive ? slots.next(since) : null, plannedSlotAt: null, onlySlotAt: slots.only }
  }
  const dueAtOnce = { nextSlotAt: isActive ? since : null, plannedSlotAt: null, onlySlotAt: null }
  return unlessUnreadable(schedule, since, read, dueAtOnce)
}

/**
 * The one way to change schedules. Their agents must be locked, and the rows must have come through
 * `applyTimedChanges`. Slots that were already due keep the old terms, and those ahead are planned again, so none is
 * lost or counted twice. Returns the changed schedules.
 */
export async function changeSchedules<Row extends ScheduleRow>(
  studio: Studio,
  tx: Tx,
  changes: ScheduleChange<Row>[],
  now: Date,
): Promise<Row[]> {
  if (changes.length === 0) return []
  const behind = changes.filter(({ schedule, since = now }) => schedule.nextSlotAt && schedule.nextSlotAt <= since)
  const conditions = await loadPlanConditions(
    tx,
    behind.map(({ schedule }) => schedule),
    now,
  )
  const dueRuns = behind.flatMap(({ schedule, since = now }) =>
    unlessUnreadable(schedule, now, () => planSlots(schedule, conditions, now, since).runs, []),
  )
  await insertSlotRuns(studio, tx, dueRuns, now)
  await deletePlannedAhead(
    tx,
    changes.map(({ schedule }) => schedule.id),
    now,
  )

  const daysOff = await loadDaysOffForSlots(
    tx,
    changes.map(({ schedule, patch }) => ({ ...schedule, ...patch })),
  )
  const changed = changes.map(({ schedule, patch, timed, since: wanted = now }) => {
    // A clock that stepped back must not reorder a schedule's history.
    const since = latest(wanted, schedule.updatedAt)
    const revised = { ...patch, id: schedule.id, revision: schedule.revision + 1, updatedAt: since }
    const row = { ...revised, ...storedSlots({ ...schedule, ...revised }, daysOff, since) }
    const result = { ...schedule, ...row }
    return { row, result, period: periodOf(result, since, timed) }
  })
  await patchRows(
    tx,
    'schedules',
    changed.map(({ row }) => row),
  )
  await insertRows(
    tx,
    'schedule_periods',
    changed.map(({ period }) => period),
  )
  return changed.map(({ result }) => result)
}
