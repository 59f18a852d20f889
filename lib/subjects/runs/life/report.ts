import { clamp, difference } from 'es-toolkit'
import { DAY, earliest, later, SECOND } from '@/lib/base/time'
import { type AskingStep, askingSteps } from '@/lib/protocol/awaiting'
import type { JobReport } from '@/lib/protocol/job'
import type { JobRequest } from '@/lib/protocol/requests'
import type { RecordedRow, RunPatch, RunRow } from '../row'
import { isFinal } from '../states'
import { endsLastWait, mergeCases } from './cases'
import { CLOSED, finish } from './finish'
import { noteOutputs, waitForResult } from './outputs'
import { endSuspension, suspend } from './suspend'

const SHORTEST_CHECK_MS = 2 * SECOND
const LONGEST_CHECK_MS = 30 * SECOND
/** A job is checked this long before its schedule's next slot, so that the slot need not ask whether it has ended. */
const CHECK_BEFORE_SLOT_MS = 12 * SECOND

/**
 * When the job times out. The time that it was suspended does not count. Nor does other waiting for a person, up to a
 * day in all.
 */
export function deadlineOf(run: RecordedRow): Date {
  const standstillMs = run.suspendedSeconds * SECOND + (run.awaitingSince ? DAY : run.awaitedMs)
  return later(run.startedAt ?? run.dueAt, (run.timeoutSeconds ?? 0) * SECOND + standstillMs)
}

/** New jobs are checked often and old ones seldom. A pending request to stop or sync makes the check due at once. */
export function nextCheck(run: RecordedRow, now: Date): Date {
  if (run.syncInput || (run.stopReason && !run.stopSent && !run.stopFailure)) return now
  const ageMs = now.getTime() - (run.startedAt ?? now).getTime()
  const regular = later(now, clamp(ageMs, SHORTEST_CHECK_MS, LONGEST_CHECK_MS))
  const beforeNextSlot = run.nextDueAt && later(run.nextDueAt, -CHECK_BEFORE_SLOT_MS)
  const special = [deadlineOf(run), beforeNextSlot].flatMap((instant) => (instant && instant > now ? instant : []))
  return special.reduce(earliest, regular)
}

export function isEnding({ status }: JobReport): boolean {
  return status === 'succeeded' || status === 'failed' || status === 'cancelled'
}

function isSettled({ open, state }: Pick<RunRow, 'open' | 'state'>): boolean {
  return !open && state !== 'unknown'
}

/** Whether the report can change nothing. Once a run's outcome is known, only a higher cost is still stored. */
export function comesTooLate(run: Pick<RunRow, 'open' | 'state' | 'cost'>, { cost = -1 }: JobReport): boolean {
  return isSettled(run) && cost <= Number(run.cost ?? -1)
}

/** How an agent's report on a job changes its run. A finished run never reopens; only `unknown` can be settled. */
export function afterReport(run: RecordedRow, report: JobReport, now: Date): RunPatch {
  if (run.attemptCount === 0 || comesTooLate(run, report)) return {}
  if (isSettled(run)) return { cost: report.cost }

  const { cost, result, nothingNew, remoteId } = report
  // Once the job has succeeded, a sync that was already under way may still say something older.
  if (run.succeededAt) return { cost, result }
  const merged = mergeCases(run, report)
  const facts: RunPatch = {
    cost,
    result,
    nothingNew,
    remoteId,
    ...merged,
    ...noteOutputs(run, report, merged.cases, now),
  }
  if (isEnding(report)) {
    const outcome = waitForResult(run, report, merged.cases ?? run.cases, now) ?? ending(run, report, now)
    return { ...facts, confirmed: true, ...endSuspension(run, now), ...outcome }
  }
  // Only Studio wakes a suspended job, so a report that it is running is older than the suspension.
  if (isFinal(run.state) || run.suspendedAt) return facts

  const awaiting = report.status
    ? report.status === 'awaiting'
    : run.awaitingSince !== null && !endsLastWait(run, report)
  // A job that is to be stopped asks nobody.
  const requests = awaiting && !run.stopReason ? report.requests : undefined
  const suspended = Boolean(requests && report.suspended)
  const waitsByItself = awaiting && !suspended
  const waitedMs = run.awaitingSince && !waitsByItself ? now.getTime() - run.awaitingSince.getTime() : 0
  const clocks = {
    awaitingSince: waitsByItself ? (run.awaitingSince ?? now) : null,
    awaitedMs: clamp(run.awaitedMs + waitedMs, 0, DAY),
    failedChecks: 0,
  }
  const reason = awaiting ? 'awaiting' : null
  const after = { ...run, ...clocks, reason, cases: merged.cases ?? run.cases } as const
  const [oldKeys, stepKeys] = [keysOfSteps(run), keysOfSteps(after)]
  const asks = requests || oldKeys.length + stepKeys.length > 0
  return {
    ...facts,
    ...clocks,
    state: 'running',
    reason,
    detail: awaiting && !run.stopReason ? report.message : null,
    confirmed: true,
    placeFreed: false,
    deliveryId: null,
    // The check loads the form of a step that has begun to await.
    checkAt: difference(stepKeys, oldKeys).length > 0 ? now : nextCheck(after, now),
    ...(suspended && suspend(now)),
    ...(asks && { asked: { requests: requests ?? [], stepKeys, deadline: suspended ? null : deadlineOf(after) } }),
  }
}

/** The steps whose forms a person is to answer. */
export function stepsToAnswer({ reason, stopReason, cases }: RecordedRow): AskingStep[] {
  return reason === 'awaiting' && !stopReason ? askingSteps(cases) : []
}

function keysOfSteps(run: RecordedRow): string[] {
  return stepsToAnswer(run).map(({ key }) => key)
}

/** Opens the forms that have been loaded, unless their steps have moved on meanwhile. */
export function afterForms(run: RecordedRow, loaded: JobRequest[]): RunPatch {
  const stepKeys = keysOfSteps(run)
  const requests = loaded.filter(({ key }) => stepKeys.includes(key))
  return requests.length > 0 ? { asked: { requests, stepKeys, deadline: deadlineOf(run) } } : {}
}

function ending(run: RecordedRow, { status, reason, message }: JobReport, now: Date): RunPatch {
  // A job that Studio stopped at its timeout has not told us how it would have ended.
  const stoppedAtTimeout = status === 'cancelled' && run.stopReason === 'timeout'
  if (run.state === 'timed_out' || stoppedAtTimeout) return CLOSED
  const detail = message ?? null
  if (status === 'succeeded') return { ...finish('succeeded', null, now), detail }
  if (status === 'failed') return { ...finish('failed', reason ?? 'job_failed', now), detail }
  // An agent that stops on request often repeats its last message, which is not the cause.
  if (run.stopReason && run.stopReason !== reason) return { ...finish('cancelled', run.stopReason, now), detail: null }
  return { ...finish('cancelled', reason ?? 'cancelled_by_agent', now), detail }
}
