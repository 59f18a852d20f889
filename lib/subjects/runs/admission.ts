import { DAY, later, SECOND } from '@/lib/base/time'
import { obstacleTo, type StartConditions } from '@/lib/subjects/agents/start-guards'
import { fellInFreeze } from '@/lib/subjects/workspace/freeze'
import type { AgentFacts, Sibling } from './admission-sql'
import { finish } from './life/finish'
import { fateOfSlot, graceMs } from './life/missed'
import { beforeNextSlot, isRetry } from './life/retry'
import { expire, hasExpired, holdForFreeze, queue, queueForRoom } from './life/wait'
import type { RunPatch, StartRow, Wait } from './row'
import { isAdmitted, isWaiting } from './states'

/** An agent with its limits and its present load, which is all that admission needs to know of it. */
export interface Gate extends AgentFacts, StartConditions {
  /** Its answered runs that no spent cap holds. They were admitted before any that is queued, and so go first. */
  resuming: number
}

/** The schedule's other scheduled runs that this one must not overlap. */
export function runsAhead(run: StartRow, siblings: Sibling[], now: Date): Sibling[] {
  return siblings.filter((other) => {
    if (other.id === run.id) return false
    if (isAdmitted(other.state)) return true
    if (other.dueAt > run.dueAt) return false
    return other.state === 'planned' ? run.backlog : !hasExpired(other, now)
  })
}

/** Whether a new slot waits for the runs ahead of it, and is not skipped. Only one slot waits at a time. */
export function mayWaitBehind({ overlap }: Pick<StartRow, 'overlap'>, ahead: Sibling[]): boolean {
  return overlap === 'wait' && !ahead.some(({ state }) => isWaiting(state))
}

/** What a person must do before these runs can end, if anything. */
export function waitAmong(runs: Sibling[]): Wait | undefined {
  const waiting = runs.find(({ reason }) => reason === 'awaiting' || reason === 'approval')
  return waiting && (waiting.waitsFor ?? { kind: waiting.reason === 'approval' ? 'approval' : 'person' })
}

/** A run that is not queued yet gets a place only after those that are already waiting for one. */
export function hasRoomFor({ state }: Pick<StartRow, 'state'>, gate: Gate): boolean {
  return freePlaces(gate) > (state === 'queued' ? 0 : gate.queuedForRoom)
}

/** The places that are left for runs which have not begun. */
export function freePlaces({ limits, active, resuming }: Gate): number {
  return limits.maxConcurrentTasks - active - resuming
}

/**
 * Whether a run starts, waits or is skipped. Slots, Run now, the API, approvals and the queue all come
 * here. A run that a person has just asked for is `planned`, like a slot.
 */
export function admit(run: StartRow, gate: Gate, siblings: Sibling[], now: Date): RunPatch {
  if (run.attemptCount) return readmit(run, gate, now)
  if (hasExpired(run, now)) return expire(run, now)
  // A planned run has a reason only if its slot is already known to be skipped, for a day off or an earlier freeze.
  if (run.state === 'planned' && run.reason) return finish('skipped', run.reason, now)
  if (run.scheduledFor && fellInFreeze(gate, run.scheduledFor)) return finish('skipped', 'frozen', now)
  if (run.state === 'planned' && run.scheduledFor) {
    const fate = fateOfSlot(run, now)
    if (fate === 'missed') return finish('skipped', 'missed', now)
    if (fate === 'backlog') return { backlog: true, ...passGuards({ ...run, backlog: true }, gate, siblings, now) }
  }
  const patch = passGuards(run, gate, siblings, now)
  return isRetry(run) ? beforeNextSlot(run, patch, now) : patch
}

/** Admits a run that lost its place between two attempts. `nextAttempt` then decides whether it is sent again. */
function readmit(run: StartRow, gate: Gate, now: Date): RunPatch {
  const obstacle = obstacleTo(run, gate, now)
  if (obstacle === 'frozen') return queue('frozen', run.checkAt)
  if (!obstacle && !hasRoomFor(run, gate)) return queue('no_capacity', run.checkAt)
  return { state: 'starting', reason: null, checkAt: null, placeFreed: false }
}

function passGuards(run: StartRow, gate: Gate, siblings: Sibling[], now: Date): RunPatch {
  const manual = run.origin === 'manual'
  const newcomer = run.state === 'planned'

  const obstacle = obstacleTo(run, gate, now)
  // A freeze refuses a new request, but only holds a run that was due, or asked for, before it.
  const held = obstacle === 'frozen' && !(manual && newcomer)
  if (obstacle && !held) return finish(obstacle === 'capability_withdrawn' ? 'cancelled' : 'skipped', obstacle, now)

  const ahead = manual ? [] : runsAhead(run, siblings, now)
  if (ahead.length > 0) {
    if (run.backlog || !newcomer || mayWaitBehind(run, ahead)) return queue('overlap', null)
    const blocker = ahead.find(({ state }) => isAdmitted(state)) ?? ahead[0]
    return { ...finish('skipped', 'overlap', now), waitsFor: waitAmong(ahead), blockedById: blocker?.id }
  }

  if (held) return holdForFreeze(run, now)

  if (gate.approvalMode === 'all' && !run.approved) {
    // A backlog run is usually past its next slot already, so its approval expires after a day instead.
    const byDefault = !run.backlog && run.nextDueAt && run.nextDueAt > now ? run.nextDueAt : later(now, DAY)
    const checkAt = gate.approvalExpirySeconds ? later(now, gate.approvalExpirySeconds * SECOND) : byDefault
    return { state: 'pending_approval', reason: 'approval', checkAt, deliveryId: null }
  }

  if (!hasRoomFor(run, gate)) return queueForRoom(run, now)
  const inLine = run.state === 'queued'
  if (manual && gate.actionsLastMinute + (inLine ? 0 : gate.queuedManual) >= gate.limits.maxActionsPerMinute) {
    return queue('action_rate', null)
  }

  return {
    state: 'starting',
    reason: null,
    checkAt: null,
    admittedAt: now,
    retryUntil: later(newcomer && !run.backlog ? run.dueAt : now, graceMs(run)),
    timeoutSeconds: run.timeoutSeconds ?? gate.timeoutSeconds,
  }
}
