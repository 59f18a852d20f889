import type { Answer } from '@/lib/agents/driver'
import { later, MINUTE, SECOND } from '@/lib/core/time'
import type { Decision, RunPatch, RunRow } from '../row'
import type { RunReason } from '../states'
import { finish } from './finish'
import { MISSED_AFTER_MS } from './missed'
import { afterReport, isEnding } from './report'

export const MAX_KEPT_ATTEMPTS = 50

const LONGEST_BACK_OFF_MS = MINUTE

/** The claim. Once it commits, the start may arrive. */
export function beginAttempt(attemptCount: number, now: Date): RunPatch {
  return { attemptCount: attemptCount + 1, attemptAt: now, startedAt: now }
}

/** Whether an admitted run is sent now: `obstacle` is what the agent's state forbids, if anything. */
export function nextAttempt(stored: RunRow, obstacle: RunReason | null, repeatable: boolean, now: Date): RunPatch {
  // An attempt with no stored answer was made by a node that has died since.
  const cutOff: RunPatch = stored.attemptAt
    ? { ...logAttempt(stored, 'interrupted', null, now), mayHaveArrived: true, reason: 'interrupted', detail: null }
    : {}
  const run = { ...stored, ...cutOff, haltedBy: stored.haltedBy ?? obstacle }
  const overdue = run.retryUntil !== null && now > later(run.retryUntil, MISSED_AFTER_MS)
  if (run.haltedBy || (run.mayHaveArrived && !repeatable) || (overdue && run.attemptCount > 0)) {
    return { ...cutOff, haltedBy: run.haltedBy, ...giveUp(run, now) }
  }
  if (overdue && run.origin === 'schedule' && !run.backlog) return finish('skipped', 'missed', now)
  return { ...cutOff, ...beginAttempt(run.attemptCount, now) }
}

/** What the answer to attempt `number` makes of the run, which a push or a later attempt may have moved on. */
export function afterStartAnswer(run: RunRow, number: number, answer: Answer, now: Date): Decision {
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
  if (answer.kind === 'refused') return { patch: { ...logged, ...finish('failed', reason, now), detail } }

  const failed = { ...logged, reason, detail, mayHaveArrived: run.mayHaveArrived || answer.mayHaveArrived } as const
  const deliverAt = answer.retryable && !run.haltedBy ? retryTime(run, now) : null
  return deliverAt ? { patch: failed, deliverAt } : { patch: { ...failed, ...giveUp({ ...run, ...failed }, now) } }
}

/** Ends a run that has not begun, and forbids further attempts at one that has. */
export function halt(run: RunRow, reason: RunReason, now: Date): RunPatch {
  if (run.attemptCount === 0) return finish('cancelled', reason, now)
  if (run.state !== 'starting') return {}
  return run.attemptAt ? { haltedBy: reason } : { haltedBy: reason, ...giveUp({ ...run, haltedBy: reason }, now) }
}

/** The end of a run whose job is known not to exist. */
export function neverStarted(run: RunRow, now: Date): RunPatch {
  const last = run.attempts.at(-1)
  const outcome = run.haltedBy
    ? { ...finish('cancelled', run.haltedBy, now), detail: null }
    : { ...finish('failed', last?.failure ?? 'interrupted', now), detail: last?.detail ?? null }
  return { ...outcome, startedAt: null }
}

function giveUp(run: RunRow, now: Date): RunPatch {
  if (!run.mayHaveArrived) return neverStarted(run, now)
  return { state: 'running', reason: 'unconfirmed', detail: null, deliveryId: null, checkAt: now }
}

function retryTime({ attemptCount, retryUntil }: RunRow, now: Date): Date | null {
  if (!retryUntil || now >= retryUntil) return null
  const backOffMs = Math.min(SECOND * 2 ** (attemptCount - 1), LONGEST_BACK_OFF_MS)
  return new Date(Math.min(now.getTime() + backOffMs, retryUntil.getTime()))
}

function logAttempt(run: RunRow, failure: RunReason | null, detail: string | null, now: Date): RunPatch {
  const at = (run.attemptAt ?? now).toISOString()
  const attempts = [...run.attempts, { number: run.attemptCount, at, endedAt: now.toISOString(), failure, detail }]
  return { attemptAt: null, attempts: attempts.length > MAX_KEPT_ATTEMPTS ? attempts.toSpliced(1, 1) : attempts }
}
