import { clamp, isEqual } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'
import { DAY, later, MINUTE, SECOND } from '@/lib/base/time'
import type { Answer } from '@/lib/protocol/job'
import type { RecordedRow, RunPatch, RunRow } from '../row'
import { isAdmitted, isFinal } from '../states'
import { mayBeWorking, neverStarted, startDeadlineOf } from './attempt'
import { CLOSED, finish } from './finish'
import { afterCheckOfSucceeded } from './outputs'
import { afterReport, deadlineOf, nextCheck, stepsToAnswer } from './report'
import { wishToStop } from './stop'

/** One refused or unanswered check may only mean that the agent is restarting, so this many in a row must fail. */
const CHECKS_BEFORE_BELIEVING = 3
const STOP_ASKED_FOR_MS = DAY

/** One check of a job, with the agent's answers to the stop and sync requests that were made. */
export interface Check {
  /** When it began. It may be stored much later. */
  at: Date
  stop?: Answer
  sync?: Answer
  syncInput: JsonObject | null
  canSync: boolean
  canStop: boolean
}

export function wantsStop(run: Pick<RunRow, 'stopReason' | 'stopSent'>): boolean {
  return run.stopReason !== null && !run.stopSent
}

export function isFollowed(run: Pick<RunRow, 'open' | 'state'>): boolean {
  return run.open && isAdmitted(run.state) && run.state !== 'starting'
}

export function afterCheck(stored: RecordedRow, check: Check, now: Date): RunPatch {
  if (!stored.open && stored.checkAt) return askAgainToStop(stored, check, now)
  if (!isFollowed(stored)) return {}
  const heard = hear(stored, check, now)
  const run = { ...stored, ...heard }
  if (!run.open) return heard
  if (run.suspendedAt) return { ...heard, checkAt: null }
  const succeededAt = heard.succeededAt ?? stored.succeededAt
  if (succeededAt) return { ...heard, ...afterCheckOfSucceeded(stored, succeededAt, now) }
  const concluded = { ...heard, ...conclude(run, check, now) }
  return concluded.open === false
    ? { ...concluded, ...askAgainToStop({ ...stored, ...concluded }, check, now) }
    : { ...concluded, checkAt: checkAgainAt({ ...stored, ...concluded }, check, now) }
}

function hear(run: RecordedRow, check: Check, now: Date): RunPatch {
  const { stop, sync, syncInput, canSync } = check
  const served = (sync || !canSync) && run.syncInput && isEqual(run.syncInput, syncInput) ? { syncInput: null } : {}
  const heard = { ...served, ...afterStopAnswer(run, check) }
  const answer = sync ?? stop
  if (!answer) return heard
  if (answer.kind !== 'accepted') return { ...heard, failedChecks: run.failedChecks + 1 }
  return { ...heard, ...afterReport(run, answer.report, now), failedChecks: 0 }
}

/** A stop is asked for again at every check, until the agent accepts it. */
function afterStopAnswer(run: RecordedRow, { stop, canStop }: Check): RunPatch {
  if (!wantsStop(run)) return {}
  // A stop that the agent has no action for is not waited for.
  if (!canStop || stop?.kind === 'accepted') return { stopSent: true, stopFailure: null, stopDetail: null }
  if (!stop) return {}
  return { stopFailure: stop.kind === 'refused' ? 'refused' : stop.cause, stopDetail: stop.message ?? null }
}

/** A closed run holds nothing, but its job may still be at work, so an agent that gave no answer is asked again. */
function askAgainToStop(run: RecordedRow, check: Check, now: Date): RunPatch {
  const ageMs = now.getTime() - (run.finishedAt ?? now).getTime()
  const asksAgain = check.stop?.kind === 'failed' && check.stop.retryable && ageMs < STOP_ASKED_FOR_MS
  const checkAt = asksAgain ? later(now, clamp(ageMs / 10, 30 * SECOND, 10 * MINUTE)) : null
  return { ...afterStopAnswer(run, check), checkAt }
}

function conclude(run: RecordedRow, check: Check, now: Date): RunPatch {
  const { at, sync, canSync } = check
  const believed = run.failedChecks >= CHECKS_BEFORE_BELIEVING

  // Past its timeout, a run stays open only to be stopped, or while its agent says that it is running.
  if (isFinal(run.state)) return believed || (!canSync && !wantsStop(run)) ? CLOSED : {}
  if (believed && sync?.kind === 'refused') return disowned(run, sync, now)
  if (!run.confirmed && cannotBeConfirmed(run, check, believed)) return finish('unknown', 'unconfirmed', now)

  // After an outage the job may have ended in time, so it is timed out only after a sync has been tried.
  if (at < deadlineOf(run) || (canSync && !sync)) return {}
  const outcome = !run.confirmed
    ? finish('unknown', 'unconfirmed', now)
    : canSync
      ? finish('timed_out', 'timeout', now)
      : finish('unknown', 'not_followed', now)
  return { ...outcome, ...wishToStop('timeout'), detail: null, open: true }
}

/** Ends a run whose agent keeps answering that it does not know the job. */
function disowned(run: RecordedRow, { message, vague }: Extract<Answer, { kind: 'refused' }>, now: Date): RunPatch {
  if (run.confirmed) return { ...finish('unknown', 'job_lost', now), detail: message }
  return vague || mayBeWorking(run) ? finish('unknown', 'unconfirmed', now) : neverStarted(run, now)
}

/**
 * Whether to give up learning if the start arrived. An agent that may be busy with the job, and does not answer, is
 * waited for until the start's timeout.
 */
function cannotBeConfirmed(run: RecordedRow, { at, sync, canSync }: Check, believed: boolean): boolean {
  if (!canSync) return !mayBeWorking(run)
  const silent = sync?.kind === 'failed' && (sync.cause === 'no_answer' || sync.cause === 'agent_unreachable')
  return believed && !(silent && mayBeWorking(run) && at < startDeadlineOf(run))
}

function checkAgainAt(run: RecordedRow, { canSync }: Check, now: Date): Date {
  // A form that could not be loaded is tried again at the next check.
  return canSync || wantsStop(run) || stepsToAnswer(run).length > 0 ? nextCheck(run, now) : deadlineOf(run)
}
