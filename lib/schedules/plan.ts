import { v7 as newId } from 'uuid'
import { type DaysOff, isDayOff } from '@/lib/calendars/days-off'
import type { JsonObject } from '@/lib/core/schemas'
import { later, SECOND } from '@/lib/core/time'
import { nextRun } from '@/lib/cron/next'
import type { Schedule } from '@/lib/db/client'
import { finish } from '@/lib/runs/life/finish'
import { fateOfSlot, MAX_BACKLOG } from '@/lib/runs/life/missed'
import type { RunPatch, StartRow } from '@/lib/runs/row'
import { lastSlots, nextSlot, slotsOf } from './slots'

/** More missed slots in a row than this are recorded as one row. */
const MAX_MISSED_ROWS = 5

export type NewRun = RunPatch & Omit<StartRow, 'approved' | 'checkAt' | 'deliveryId'>

export interface Plan {
  runs: NewRun[]
  nextSlotAt: Date | null
  plannedSlotAt: Date | null
}

/** Gives every slot from the schedule's next one up to `through` a run. Throws if its timing cannot be read. */
export function planSlots(schedule: Schedule, daysOff: DaysOff, now: Date, through: Date): Plan {
  const first = schedule.nextSlotAt
  if (!first || first > through) return { runs: [], nextSlotAt: first, plannedSlotAt: schedule.plannedSlotAt }

  // After a long outage only the last few slots can still run, so the others are never even listed.
  const enough = schedule.missed === 'all' ? MAX_BACKLOG + 2 : MAX_MISSED_ROWS + 2
  const early = [first, ...slotsOf(schedule, first, through, enough)]
  const slots = early.length > enough ? lastSlots(schedule, first, through, enough + 1) : early
  const candidates = slots.map((slot) => runFor(schedule, slot, daysOff))

  const fates = candidates.map((run) => fateOfSlot(run, now))
  const firstKept = Math.max(fates.lastIndexOf('missed') + 1, fates.lastIndexOf('backlog') + 1 - MAX_BACKLOG)
  const missed = candidates.slice(0, firstKept)
  const kept = candidates.slice(firstKept)
  const last = slots.at(-1) ?? first
  return {
    runs: [...recordMissed(schedule, first, missed, now), ...(fates.includes('backlog') ? lineUp(kept, now) : kept)],
    nextSlotAt: nextSlot(schedule, last),
    plannedSlotAt: last,
  }
}

function recordMissed(schedule: Schedule, first: Date, missed: NewRun[], now: Date): NewRun[] {
  const last = missed.at(-1)
  if (!last) return []
  if (missed.length <= MAX_MISSED_ROWS && missed[0]?.scheduledFor?.getTime() === first.getTime()) {
    return missed.map((run) => ({ ...run, ...finish('skipped', run.reason ?? 'missed', now) }))
  }
  const stretch = runFor(schedule, first, new Map())
  return [{ ...stretch, ...finish('skipped', 'missed', now), missedThrough: last.scheduledFor }]
}

/** A backlog waits in line: the first in the agent's queue, and each of the others for the one before it. */
function lineUp(runs: NewRun[], now: Date): NewRun[] {
  const joins = (run: NewRun): boolean => run.dueAt <= now && run.reason !== 'excluded'
  const front = runs.find(joins)
  return runs.map((run) =>
    joins(run) ? { ...run, backlog: true, state: 'queued', reason: run === front ? null : 'overlap' } : run,
  )
}

function runFor(schedule: Schedule, slot: Date, daysOff: DaysOff): NewRun {
  const following = nextRun(schedule, slot)
  if (!following) throw new Error(`"${schedule.cron}" never fires again`)
  const delayMs = spreadMs(schedule, following.getTime() - slot.getTime())
  return {
    id: newId(),
    workspaceId: schedule.workspaceId,
    agentId: schedule.agentId,
    missionId: schedule.missionId,
    scheduleId: schedule.id,
    origin: 'schedule',
    input: schedule.input as JsonObject,
    actorId: schedule.actorId,
    state: 'planned',
    reason: isDayOff(daysOff, schedule, slot) ? 'excluded' : null,
    open: true,
    scheduledFor: slot,
    dueAt: later(slot, delayMs),
    nextDueAt: later(following, delayMs),
    backlog: false,
    overlap: schedule.overlap,
    missed: schedule.missed,
    catchUpSeconds: schedule.catchUpSeconds,
    timeoutSeconds: schedule.timeoutSeconds,
  }
}

/** Whole seconds drawn from the random end of the id, so always the same, and less than the time to the next slot. */
function spreadMs({ id, spreadSeconds }: Schedule, gapMs: number): number {
  const choices = Math.min(spreadSeconds + 1, gapMs / SECOND)
  return (Number.parseInt(id.slice(-8), 16) % choices) * SECOND
}
