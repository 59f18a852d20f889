import { earliest, later, latest, SECOND } from '@/lib/base/time'
import type { Schedule } from '@/lib/db/client'
import { holdExpiresAt } from '@/lib/subjects/runs/life/wait'
import type { RunRow } from '@/lib/subjects/runs/row'
import type { RunReason } from '@/lib/subjects/runs/states'
import { type Freeze, fellInFreeze } from '@/lib/subjects/workspace/freeze'
import { type DaysOff, isDayOff, nameOfDayOff, nextDayOffChange } from './days-off'
import { isUnreadable } from './readable'
import { RHYTHM_COLUMNS, type Rhythm, slotsFor } from './slots'

export const FORECAST_COLUMNS = [
  'id',
  'workspaceId',
  'agentId',
  'missionId',
  ...RHYTHM_COLUMNS,
  'onlySlotAt',
  'spreadSeconds',
  'missed',
  'catchUpSeconds',
  'state',
  'pausedUntil',
  'withdrawnAt',
] as const satisfies (keyof Schedule)[]

/** What a forecast reads of a schedule. One that is not stored yet needs only its rhythm. */
export type Forecastable = Rhythm & Partial<Pick<Schedule, (typeof FORECAST_COLUMNS)[number]>>

/** What forbids every start of an agent or in a mission, and when that ends by itself. */
export interface Obstacle {
  reason: RunReason
  until: Date | null
}

type RunAhead = Pick<RunRow, 'state' | 'reason' | 'dueAt'> & { scheduledFor: Date }

/** A schedule's previous run, which waits for a person until then if nobody answers. */
export interface WaitAhead {
  until: Date
  /** The one slot that waits behind it, if the overlap rule lets one. */
  queuedSlot?: Date
}

/** Everything outside a schedule that affects its slots. A part that is left out is taken to prevent no run. */
export interface Conditions {
  daysOff?: DaysOff
  /** By workspace id. */
  freezes?: Map<string, Freeze[]>
  /** By the id of the agent or the mission. */
  obstacles?: Map<string, Obstacle>
  /** The stored runs that are not due yet, oldest first, by schedule id. */
  runsAhead?: Map<string, RunAhead[]>
  /** By schedule id. */
  waits?: Map<string, WaitAhead>
}

/**
 * Why a slot will not run. `held` means that a freeze begins between the slot and its spread start, so the run starts
 * only if the freeze is lifted in time.
 */
export type Hindrance = RunReason | 'not_started' | 'ended' | 'already_run' | 'held'

export interface Forecast {
  slot: Date
  /** The slot plus its spread. */
  dueAt: Date
  /** When it is due, or the end of the freeze or the wait that holds it. */
  startAt: Date
  /** Set if it waits behind a run that waits for a person, and so starts sooner once that is answered. */
  behind?: true
  /** Null when it will run. */
  reason: Hindrance | null
  /** The name of the day off on which it is skipped, if that has one. */
  dayName?: string | null
}

/** Slots in a row that have the same forecast: `first`, and the others up to and including `through`. */
export interface Stretch extends Pick<Forecast, 'reason'> {
  first: Date
  through: Date
}

/**
 * What becomes of a slot if nobody changes anything. The planner and every page ask here. How long a job will work
 * and whether a run will be approved cannot be known ahead, so what depends on them is left to admission.
 */
export function forecastSlot(schedule: Forecastable, conditions: Conditions, slot: Date): Forecast {
  const { id = '', workspaceId = '' } = schedule
  const stored = conditions.runsAhead?.get(id)?.find(({ scheduledFor }) => scheduledFor.getTime() === slot.getTime())
  const dueAt = stored?.dueAt ?? dueAtOf(schedule, conditions, slot)
  const hindered = (reason: Hindrance): Forecast => ({ slot, dueAt, startAt: dueAt, reason })

  // A slot that ran while the clock was ahead keeps that run, and gets no other.
  if (stored && stored.state !== 'planned') return hindered('already_run')
  const own = stored ? stored.reason : ownHindrance(schedule, conditions, slot)
  if (own === 'excluded') {
    return { ...hindered(own), dayName: conditions.daysOff && nameOfDayOff(conditions.daysOff, schedule, slot) }
  }
  if (own) return hindered(own)

  const freezes = conditions.freezes?.get(workspaceId) ?? []
  if (freezes.some((freeze) => fellInFreeze(freeze, slot))) return hindered('frozen')
  const holding = freezes.find((freeze) => fellInFreeze(freeze, dueAt))
  const startAt = holding ? holding.frozenUntil : dueAt
  if (!startAt || (holding && !maySitOut(schedule, conditions, slot, dueAt, startAt))) return hindered('held')

  const obstacle = obstacleOf(schedule, conditions)
  if (obstacle && (!obstacle.until || startAt < obstacle.until)) return hindered(obstacle.reason)

  const wait = conditions.waits?.get(id)
  if (!wait || wait.until <= startAt) return { slot, dueAt, startAt, reason: null }
  if (wait.queuedSlot?.getTime() !== slot.getTime()) return hindered('overlap')
  return { slot, dueAt, startAt: wait.until, reason: null, behind: true }
}

/** A mission's spent cap outlasts any obstacle of the agent's that ends by itself. */
function obstacleOf({ agentId = '', missionId = '' }: Forecastable, { obstacles }: Conditions): Obstacle | undefined {
  const agents = obstacles?.get(agentId)
  return agents && !agents.until ? agents : (obstacles?.get(missionId) ?? agents)
}

function ownHindrance(schedule: Forecastable, { daysOff }: Conditions, slot: Date): Hindrance | null {
  const { state, startsAt, endsAt, withdrawnAt, pausedUntil } = schedule
  if (state === 'ended' || (endsAt && endsAt < slot)) return 'ended'
  if (state === 'paused' && !(pausedUntil && pausedUntil <= slot)) return 'paused'
  if (state === 'paused' && withdrawnAt) return 'capability_withdrawn'
  if (startsAt && slot < startsAt) return 'not_started'
  return daysOff && isDayOff(daysOff, schedule, slot) ? 'excluded' : null
}

/** When the schedule ends by itself: at its end date, or with its only slot. */
export function endOf({ endsAt, onlySlotAt }: Forecastable): Date | null {
  return endsAt && onlySlotAt ? earliest(endsAt, onlySlotAt) : (endsAt ?? onlySlotAt ?? null)
}

/** When a pause ends by itself. It does not after a withdrawal, or if the schedule has ended by then. */
export function resumesAt(schedule: Forecastable): Date | null {
  const { pausedUntil, withdrawnAt } = schedule
  const endsAt = endOf(schedule)
  return pausedUntil && !withdrawnAt && !(endsAt && endsAt < pausedUntil) ? pausedUntil : null
}

/** The slot that would follow if the schedule had no end. Null for a timing that does not repeat by the clock. */
export function followingSlot(schedule: Forecastable, { daysOff }: Conditions, slot: Date): Date | null {
  const following = slotsFor(schedule.endsAt ? { ...schedule, endsAt: null } : schedule, daysOff).next(slot)
  if (!following && isUnreadable({ calendarIds: [], ...schedule }, slot))
    throw new Error('The timing never fires again')
  return following
}

/**
 * The schedule's delay after each slot, in whole seconds. It comes from the random end of the id, so it is always the
 * same, and it is less than the time to the next slot.
 */
export function spreadMs(
  { id, spreadSeconds = 0 }: Forecastable,
  slot: Date | number,
  following: Date | number | null,
): number {
  if (!id) return 0
  const gapMs = following === null ? Number.POSITIVE_INFINITY : Number(following) - Number(slot)
  return (Number.parseInt(id.slice(-8), 16) % Math.min(spreadSeconds + 1, Math.ceil(gapMs / SECOND))) * SECOND
}

function dueAtOf(schedule: Forecastable, conditions: Conditions, slot: Date): Date {
  if (!schedule.spreadSeconds) return slot
  return later(slot, spreadMs(schedule, slot, followingSlot(schedule, conditions, slot)))
}

function maySitOut(schedule: Forecastable, conditions: Conditions, slot: Date, dueAt: Date, until: Date): boolean {
  const { missed = null, catchUpSeconds = null } = schedule
  const following = followingSlot(schedule, conditions, slot)
  const nextDueAt = following && later(following, dueAt.getTime() - slot.getTime())
  const expiresAt = holdExpiresAt({ origin: 'schedule', dueAt, nextDueAt, missed, catchUpSeconds }, dueAt)
  return expiresAt === null || until < expiresAt
}

/** The first instant after a slot at which a slot may have another forecast. Null if none ever will. */
function nextChange(schedule: Forecastable, conditions: Conditions, slot: Date): Date | null {
  const { id = '', workspaceId = '', startsAt, endsAt, pausedUntil, spreadSeconds = 0 } = schedule
  const justAfter = later(slot, 1)
  const stored = conditions.runsAhead?.get(id)?.find(({ scheduledFor }) => scheduledFor >= slot)
  const wait = conditions.waits?.get(id)
  // These limits apply to a run's due time, so they can affect slots up to one spread earlier.
  const limitsOnStarts = [
    ...(conditions.freezes?.get(workspaceId) ?? []).flatMap(({ frozenAt, frozenUntil }) => [
      frozenAt && later(frozenAt, 1),
      frozenUntil,
    ]),
    obstacleOf(schedule, conditions)?.until,
    wait?.until,
  ]
  const changes = [
    startsAt,
    endsAt && later(endsAt, 1),
    pausedUntil,
    conditions.daysOff && nextDayOffChange(conditions.daysOff, schedule, slot),
    stored && latest(stored.scheduledFor, justAfter),
    wait?.queuedSlot,
    wait?.queuedSlot && later(wait.queuedSlot, 1),
    ...limitsOnStarts.map((at) => at && at > slot && latest(later(at, -spreadSeconds * SECOND), justAfter)),
  ].flatMap((at) => (at && at > slot ? at : []))
  return changes.length > 0 ? changes.reduce(earliest) : null
}

/**
 * The time from one instant up to another, cut wherever the forecast of a slot may change, in milliseconds. It reads no
 * timing, so it serves many schedules that differ only in theirs, and one whose slots the clock does not give.
 */
export function forecastSpans(
  schedule: Omit<Forecastable, 'id'> & { id?: undefined },
  conditions: Conditions,
  from: Date,
  to: Date,
): { reason: Hindrance | null; fromMs: number; toMs: number }[] {
  const spans = []
  for (let at = from; at < to; ) {
    const next = earliest(nextChange(schedule, conditions, at) ?? to, to)
    spans.push({ reason: forecastSlot(schedule, conditions, at).reason, fromMs: Number(at), toMs: Number(next) })
    at = next
  }
  return spans
}

/** The slot to ask about next, passing over those that are sure to have this one's forecast. */
export function nextDifferentSlot(schedule: Forecastable, conditions: Conditions, slot: Date): Date | null {
  const change = nextChange(schedule, conditions, slot)
  return change && slotsFor(schedule, conditions.daysOff).next(later(change, -1))
}

/** The slots from `first` up to `through`, by their forecast. The cost grows with the stretches, not with the slots. */
export function stretchesOf(
  schedule: Forecastable,
  conditions: Conditions,
  first: Date | null,
  through: Date,
): Stretch[] {
  const stretches: Stretch[] = []
  for (let slot = first; slot && slot <= through; slot = nextDifferentSlot(schedule, conditions, slot)) {
    const { reason } = forecastSlot(schedule, conditions, slot)
    const previous = stretches.at(-1)
    if (previous?.reason === reason) continue
    if (previous) previous.through = later(slot, -1)
    stretches.push({ reason, first: slot, through })
  }
  return stretches
}
