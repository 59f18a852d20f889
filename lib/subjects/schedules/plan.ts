import { v7 as newId } from 'uuid'
import { earliest, later, latest } from '@/lib/base/time'
import type { Tx } from '@/lib/db/client'
import { finish } from '@/lib/subjects/runs/life/finish'
import { fateOfSlot, MAX_BACKLOG, MISSED_AFTER_MS } from '@/lib/subjects/runs/life/missed'
import type { RunPatch, StartRow } from '@/lib/subjects/runs/row'
import { loadFreezes } from '@/lib/subjects/workspace/freeze-history'
import type { Slots } from '@/lib/timing/slots'
import { endOfDay, loadDaysOff, nameOfDayOff } from './days-off'
import { type Conditions, followingSlot, forecastSlot, type Stretch, spreadMs, stretchesOf } from './forecast'
import type { ScheduleRow } from './row'
import { slotsFor } from './slots'

/** More slots in a row than this, skipped for one reason in an outage, are recorded as one row. */
const MAX_SKIPPED_ROWS = 5

export type NewRun = RunPatch & Omit<StartRow, 'approved' | 'checkAt' | 'deliveryId'>

export interface Plan {
  runs: NewRun[]
  nextSlotAt: Date | null
  plannedSlotAt: Date | null
}

/** Freezes matter only to slots that are late. The others are left to admission, as a freeze may be over by then. */
export async function loadPlanConditions(tx: Tx, schedules: ScheduleRow[], now: Date): Promise<Conditions> {
  const late = schedules.flatMap(({ workspaceId, nextSlotAt }) =>
    nextSlotAt && nextSlotAt <= lateThrough(now) ? { workspaceId, nextSlotAt } : [],
  )
  const daysOff = await loadDaysOff(tx, schedules)
  if (late.length === 0) return { daysOff }
  const from = late.map(({ nextSlotAt }) => nextSlotAt).reduce(earliest)
  const workspaceIds = late.map(({ workspaceId }) => workspaceId)
  return { daysOff, freezes: await loadFreezes(tx, workspaceIds, from) }
}

function lateThrough(now: Date): Date {
  return later(now, -MISSED_AFTER_MS - 1)
}

/** Gives every slot from the schedule's next one up to `through` a run. Throws if its timing cannot be read. */
export function planSlots(schedule: ScheduleRow, conditions: Conditions, now: Date, through: Date): Plan {
  const first = schedule.nextSlotAt
  if (!first || first > through) return { runs: [], nextSlotAt: first, plannedSlotAt: schedule.plannedSlotAt }

  const slots = slotsFor(schedule, conditions.daysOff)
  const runAt = (slot: Date): NewRun => runFor(schedule, conditions, slot)
  const lateEnd = earliest(lateThrough(now), through)
  const stretches = stretchesOf(schedule, conditions, first, lateEnd)
  const following = slots.between(latest(first, lateEnd), through)
  const timely = first > lateEnd ? [first, ...following] : following
  const candidates = [
    ...lastWanted(schedule, slots, stretches).map(runAt),
    ...timely.map((slot): NewRun => {
      const isDayOff = forecastSlot(schedule, conditions, slot).reason === 'excluded'
      return { ...runAt(slot), reason: isDayOff ? 'excluded' : null }
    }),
  ]

  const fates = candidates.map((run) => fateOfSlot(run, now))
  const kept = candidates.slice(
    Math.max(fates.lastIndexOf('missed') + 1, fates.lastIndexOf('backlog') + 1 - MAX_BACKLOG),
  )
  const skipped = stretches
    .flatMap((stretch) => splitByDayName(stretch, schedule, conditions, slots))
    .flatMap((stretch) => recordSkipped(slots, runAt, stretch, kept[0]?.scheduledFor, now))
  const runs = [...skipped, ...(fates.includes('backlog') ? lineUp(kept, now) : kept)]
  const last = timely.at(-1) ?? slots.last(first, through, 1)[0] ?? first
  return {
    runs: runs.map((run) => withDayName(run, schedule, conditions)),
    nextSlotAt: slots.next(last),
    plannedSlotAt: last,
  }
}

/** The run keeps the name of its day off, so that no later change to the calendar alters what it says. */
function withDayName(run: NewRun, schedule: ScheduleRow, { daysOff }: Conditions): NewRun {
  const { reason, scheduledFor } = run
  const name = reason === 'excluded' && daysOff && scheduledFor && nameOfDayOff(daysOff, schedule, scheduledFor)
  return name ? { ...run, detail: name } : run
}

/** One row may stand for a whole stretch, so a stretch of days off ends where their name changes. */
function splitByDayName(stretch: Stretch, schedule: ScheduleRow, { daysOff }: Conditions, slots: Slots): Stretch[] {
  if (stretch.reason !== 'excluded' || !daysOff) return [stretch]
  const nameOf = (slot: Date): string | null => nameOfDayOff(daysOff, schedule, slot)
  const parts: Stretch[] = []
  let slot: Date | null = stretch.first
  for (; slot && slot <= stretch.through; slot = slots.next(endOfDay(slot, schedule.timezone))) {
    const previous = parts.at(-1)
    if (previous && nameOf(previous.first) === nameOf(slot)) continue
    if (previous) previous.through = later(slot, -1)
    parts.push({ ...stretch, first: slot })
  }
  return parts
}

/** Returns the reason if the stretch is skipped on purpose, by a day off or a freeze. It is then not called missed. */
function askedSkip({ reason }: Stretch): 'excluded' | 'frozen' | null {
  return reason === 'excluded' || reason === 'frozen' ? reason : null
}

function lastOf(slots: Slots, { first, through }: Pick<Stretch, 'first' | 'through'>, count: number): Date[] {
  return [first, ...slots.last(first, through, count)].slice(-count)
}

/** After a long outage only the last few slots can still run, so the others are never even listed. */
function lastWanted(schedule: ScheduleRow, slots: Slots, stretches: Stretch[]): Date[] {
  // Two extra slots are listed, since with a spread the last ones may turn out not to be late.
  const enough = (schedule.missed === 'all' ? MAX_BACKLOG : 1) + 2
  const wanted: Date[] = []
  for (const stretch of stretches.toReversed()) {
    if (wanted.length < enough && !askedSkip(stretch)) wanted.unshift(...lastOf(slots, stretch, enough - wanted.length))
  }
  return wanted
}

function recordSkipped(
  slots: Slots,
  runAt: (slot: Date) => NewRun,
  stretch: Stretch,
  firstKept: Date | null | undefined,
  now: Date,
): NewRun[] {
  const { first } = stretch
  const asked = askedSkip(stretch)
  const through = firstKept && !asked ? earliest(stretch.through, later(firstKept, -1)) : stretch.through
  if (through < first) return []
  const skip = (slot: Date): NewRun => ({ ...runAt(slot), ...finish('skipped', asked ?? 'missed', now) })
  const slotCount = 1 + slots.count(first, through)
  if (slotCount <= MAX_SKIPPED_ROWS) return lastOf(slots, { first, through }, slotCount).map(skip)
  return [{ ...skip(first), slotCount, missedThrough: lastOf(slots, { first, through }, 1)[0] }]
}

/** A backlog waits in line: the first in the agent's queue, and each of the others for the one before it. */
function lineUp(runs: NewRun[], now: Date): NewRun[] {
  const joins = (run: NewRun): boolean => run.dueAt <= now && run.reason !== 'excluded'
  const front = runs.find(joins)
  return runs.map((run) =>
    joins(run) ? { ...run, backlog: true, state: 'queued', reason: run === front ? null : 'overlap' } : run,
  )
}

export function runFor(schedule: ScheduleRow, conditions: Conditions, slot: Date): NewRun {
  const following = followingSlot(schedule, conditions, slot)
  const delayMs = spreadMs(schedule, slot, following)
  return {
    id: newId(),
    workspaceId: schedule.workspaceId,
    agentId: schedule.agentId,
    missionId: schedule.missionId,
    scheduleId: schedule.id,
    origin: 'schedule',
    actorId: schedule.actorId,
    state: 'planned',
    reason: null,
    open: true,
    scheduledFor: slot,
    dueAt: later(slot, delayMs),
    nextDueAt: following && later(following, delayMs),
    backlog: false,
    overlap: schedule.overlap,
    missed: schedule.missed,
    catchUpSeconds: schedule.catchUpSeconds,
    timeoutSeconds: schedule.timeoutSeconds,
  }
}
