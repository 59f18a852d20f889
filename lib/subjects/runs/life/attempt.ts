import { earliest, later, MINUTE, SECOND } from '@/lib/base/time'
import type { Answer } from '@/lib/protocol/job'
import type { AttemptRow, Decision, RecordedRow, RunPatch, RunRow } from '../row'
import { isUnsent, type RunReason } from '../states'
import { finish } from './finish'
import { MISSED_AFTER_MS } from './missed'
import { afterReport, isEnding } from './report'
import { holdForFreeze, queue } from './wait'

const MAX_KEPT_ATTEMPTS = 50
const ERRORS_BEFORE_FREEING = 3

const LONGEST_BACK_OFF_MS = MINUTE

/** The state of the run's agent when an attempt is due. */
export interface AttemptConditions {
  /** What forbids any start of the agent now. */
  obstacle: RunReason | null
  hasRoom: boolean
  /** Whether a start that may have arrived can be sent again. */
  repeatable: boolean
}

/** Stored before the request is sent, so a run with this patch may have reached its agent. */
export function beginAttempt(attemptCount: number, now: Date): RunPatch {
  return { attemptCount: attemptCount + 1, attemptAt: now, startedAt: now }
}

/** Whether an admitted run is sent now, waits, or is given up. */
export function nextAttempt(
  stored: AttemptRow,
  { obstacle, hasRoom, repeatable }: AttemptConditions,
  now: Date,
): Decision {
  // An attempt with no stored answer was made by a node that has died since.
  const cutOff: RunPatch = stored.attemptAt
    ? { ...logAttempt(stored, 'interrupted', null, now), mayHaveArrived: true, reason: 'interrupted', detail: null }
    : {}
  const frozen = obstacle === 'frozen'
  const run = { ...stored, ...cutOff, haltedBy: stored.haltedBy ?? (frozen ? null : obstacle) }
  const lastChance = run.attemptCount > 0 ? lastRetryAt(run) : run.retryUntil
  const overdue = lastChance !== null && now > later(lastChance, MISSED_AFTER_MS)
  if (run.haltedBy || (run.mayHaveArrived && !repeatable) || (overdue && run.attemptCount > 0)) {
    return { patch: { ...cutOff, haltedBy: run.haltedBy, ...giveUp(run, now) } }
  }
  if (overdue && run.origin === 'schedule' && !run.backlog) return { patch: finish('skipped', 'missed', now) }
  if (frozen && run.attemptCount === 0) return { patch: { ...holdForFreeze(run, now), admittedAt: null } }
  if (frozen) return retryOrGiveUp(run, cutOff, now)
  if (run.placeFreed && !hasRoom) {
    return { patch: { ...queue('no_capacity', lastRetryAt(run)), detail: null, waitingSince: now } }
  }
  // Usage shows that an earlier attempt began the job. Its start stays, since that decides the month of what it cost.
  const begun = (run.usageCost ?? run.tokens ?? null) !== null && { startedAt: undefined }
  return { patch: { ...cutOff, ...beginAttempt(run.attemptCount, now), ...begun, placeFreed: false } }
}

/** Applies the agent's answer to attempt `number`. A push or a later attempt may have changed the run meanwhile. */
export function afterStartAnswer(run: RecordedRow, number: number, answer: Answer, now: Date): Decision {
  const awaited = run.attemptAt !== null && run.attemptCount === number
  if (answer.kind === 'accepted') {
    const logged = awaited ? logAttempt(run, null, null, now) : {}
    // A repeated start is answered with the job's first state, which is older than any push.
    const outdated = run.confirmed && !isEnding(answer.report)
    return { patch: outdated ? logged : { ...logged, ...afterReport(run, answer.report, now) } }
  }
  if (!awaited) return { patch: {} }

  const reason = answer.kind === 'refused' ? 'refused' : answer.cause
  const detail = answer.message ?? null
  const logged = logAttempt(run, reason, detail, now)
  if (run.state !== 'starting') return { patch: logged }
  // The agent turned down the only request that reached it, so its job cannot exist.
  if (answer.kind === 'refused' && !run.mayHaveArrived) {
    return { patch: { ...logged, ...finish('failed', reason, now), detail } }
  }

  const mayHaveArrived = run.mayHaveArrived || (answer.kind === 'failed' && answer.mayHaveArrived)
  const placeFreed = !keepsPlace({ ...run, ...logged, mayHaveArrived })
  const failed: RunPatch = { ...logged, reason, detail, mayHaveArrived, placeFreed }
  const retryable = answer.kind === 'failed' && answer.retryable && !run.haltedBy
  return retryable ? retryOrGiveUp(run, failed, now) : { patch: { ...failed, ...giveUp({ ...run, ...failed }, now) } }
}

/** Handles an attempt that was begun but never sent. Repeating it is safe with any agent. */
export function afterUnsentAttempt(run: AttemptRow, number: number, now: Date): Decision {
  if (run.attemptAt === null || run.attemptCount !== number) return { patch: {} }
  const logged = logAttempt(run, 'interrupted', null, now)
  return run.state === 'starting' ? retryOrGiveUp(run, { ...logged, reason: 'interrupted' }, now) : { patch: logged }
}

/** Handles an attempt that Studio itself would not send, for a cause that another attempt would meet too. */
export function afterUnsendableAttempt(
  run: AttemptRow,
  number: number,
  { reason, detail }: { reason: RunReason; detail: string },
  now: Date,
): Decision {
  if (run.attemptAt === null || run.attemptCount !== number) return { patch: {} }
  const logged = logAttempt(run, reason, detail, now)
  return { patch: run.state === 'starting' ? { ...logged, ...giveUp({ ...run, ...logged }, now) } : logged }
}

/** Ends a run that has not begun, and forbids further attempts at one that has. */
export function halt(run: AttemptRow, reason: RunReason, now: Date): RunPatch {
  if (run.attemptCount === 0) return finish('cancelled', reason, now)
  if (!isUnsent(run.state)) return {}
  return run.attemptAt ? { haltedBy: reason } : { haltedBy: reason, ...giveUp({ ...run, haltedBy: reason }, now) }
}

/** Makes no more attempts. If one may have arrived, the agent is asked about it before the run ends. */
export function giveUp(run: AttemptRow, now: Date): RunPatch {
  if (!run.mayHaveArrived) return neverStarted(run, now)
  return { state: 'running', reason: 'unconfirmed', detail: null, deliveryId: null, checkAt: now }
}

/** The end of a run whose job is known not to exist. */
export function neverStarted(run: AttemptRow, now: Date): RunPatch {
  const last = run.attempts.at(-1)
  const outcome = run.haltedBy
    ? { ...finish('cancelled', run.haltedBy, now), detail: null }
    : { ...finish('failed', last?.failure ?? 'interrupted', now), detail: last?.detail ?? null }
  return { ...outcome, startedAt: null }
}

/**
 * Whether the agent may still be handling a start, and so not know its job yet. An agent may do all its work before it
 * answers, and refuse a repeat meanwhile.
 */
export function mayBeWorking({ attempts, mayHaveArrived }: Pick<RunRow, 'attempts' | 'mayHaveArrived'>): boolean {
  const signs: (RunReason | null)[] = ['no_answer', 'interrupted', 'refused', 'request_refused']
  return mayHaveArrived && attempts.some(({ failure }) => signs.includes(failure))
}

/**
 * A job may have begun although its start was answered with an error, and a repeat then says so. A start that only ever
 * gets errors gives up its place, or it would keep the agent's other runs waiting.
 */
function keepsPlace(run: Pick<RunRow, 'attempts' | 'mayHaveArrived'>): boolean {
  const errors = run.attempts.filter(({ failure }) => failure !== 'agent_unreachable')
  return mayBeWorking(run) || (run.mayHaveArrived && errors.length < ERRORS_BEFORE_FREEING)
}

/** The run's timeout, counted from its first attempt. A start that is still unconfirmed by then is not waited for. */
export function startDeadlineOf({ attempts, attemptAt, dueAt, timeoutSeconds }: AttemptRow): Date {
  return later(new Date(attempts[0]?.at ?? attemptAt ?? dueAt), (timeoutSeconds ?? 0) * SECOND)
}

function lastRetryAt(run: AttemptRow): Date {
  return earliest(run.retryUntil ?? run.dueAt, startDeadlineOf(run))
}

function retryOrGiveUp(stored: AttemptRow, patch: RunPatch, now: Date): Decision {
  const run = { ...stored, ...patch }
  const last = lastRetryAt(run)
  if (now >= last) return { patch: { ...patch, ...giveUp(run, now) } }
  const backOffMs = Math.min(SECOND * 2 ** (run.attemptCount - 1), LONGEST_BACK_OFF_MS)
  return { patch, deliverAt: earliest(later(now, backOffMs), last) }
}

function logAttempt(run: AttemptRow, failure: RunReason | null, detail: string | null, now: Date): RunPatch {
  const at = (run.attemptAt ?? now).toISOString()
  const attempts = [...run.attempts, { number: run.attemptCount, at, endedAt: now.toISOString(), failure, detail }]
  return { attemptAt: null, attempts: attempts.length > MAX_KEPT_ATTEMPTS ? attempts.toSpliced(1, 1) : attempts }
}
