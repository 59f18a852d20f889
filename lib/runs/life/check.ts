import { isEqual } from 'es-toolkit'
import type { Answer } from '@/lib/agents/driver'
import type { JsonObject } from '@/lib/core/schemas'
import type { RunPatch, RunRow } from '../row'
import { isAdmitted, isFinal } from '../states'
import { neverStarted } from './attempt'
import { CLOSED, finish } from './finish'
import { afterReport, deadlineOf, nextCheck } from './report'

/** One refusal or silence may be a restart; this many in a row are believed. */
const CHECKS_BEFORE_BELIEVING = 3

/** One look at a job: what the agent was asked, if it can be asked anything, and what it answered. */
export interface Check {
  /** When it began. It may be stored much later. */
  at: Date
  asked: 'sync' | 'stop' | null
  answer?: Answer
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

export function afterCheck(stored: RunRow, check: Check, now: Date): RunPatch {
  if (!isFollowed(stored)) return {}
  const heard = hear(stored, check, now)
  const run = { ...stored, ...heard }
  if (!run.open) return heard
  const judged = { ...heard, ...judge(run, check, now) }
  return judged.open === false ? judged : { ...judged, checkAt: checkAgainAt({ ...stored, ...judged }, check, now) }
}

function hear(run: RunRow, { asked, answer, syncInput, canStop }: Check, now: Date): RunPatch {
  const served = asked !== 'stop' && run.syncInput && isEqual(run.syncInput, syncInput) ? { syncInput: null } : {}
  // A stop that the agent has no action for is not waited for.
  const heard = canStop || !wantsStop(run) ? served : { ...served, stopSent: true }
  if (!answer) return heard
  const failedChecks = answer.kind === 'accepted' ? 0 : run.failedChecks + 1
  const reported = answer.kind === 'accepted' ? afterReport(run, answer.report, now) : {}
  if (asked === 'sync') return { ...heard, ...reported, failedChecks }
  const tryAgain = answer.kind === 'failed' && answer.retryable && failedChecks < CHECKS_BEFORE_BELIEVING
  return { ...reported, stopSent: !tryAgain, failedChecks: tryAgain ? failedChecks : 0 }
}

function judge(run: RunRow, { at, asked, answer, canSync }: Check, now: Date): RunPatch {
  const believed = asked === 'sync' && run.failedChecks >= CHECKS_BEFORE_BELIEVING
  const disowned = believed && answer?.kind === 'refused'

  // Past its timeout, a run stays open only to be stopped, or while its agent says that it is running.
  if (isFinal(run.state)) return !wantsStop(run) && (believed || !canSync) ? CLOSED : {}

  if (!run.confirmed) {
    // An agent that has not answered yet may be doing all the work first.
    const mayBeWorking = run.attempts.at(-1)?.failure === 'no_answer'
    if (mayBeWorking ? disowned : !canSync) return finish('unknown', 'unconfirmed', now)
    // Whatever befell later attempts, one that went unanswered may have begun the job.
    const unheard = run.attempts.some(({ failure }) => failure === 'no_answer' || failure === 'interrupted')
    if (disowned || (believed && !unheard)) return neverStarted(run, now)
  } else if (disowned) {
    return { ...finish('unknown', 'job_lost', now), detail: answer.message }
  }

  // After an outage the job may have ended in time, so it is only timed out on a sync's word.
  if (at < deadlineOf(run) || (canSync && asked !== 'sync')) return {}
  const outcome = canSync ? finish('timed_out', 'timeout', now) : finish('unknown', 'not_followed', now)
  return { ...outcome, detail: null, open: true, stopReason: 'timeout', stopSent: false, failedChecks: 0 }
}

function checkAgainAt(run: RunRow, { canSync }: Check, now: Date): Date {
  return canSync || wantsStop(run) ? nextCheck(run, now) : deadlineOf(run)
}
