import type { AttemptRow, RunPatch } from '../row'
import type { RunReason } from '../states'
import { halt } from './attempt'
import { endSuspension } from './suspend'

/** Makes the next check ask the agent to stop the job, and forgets any earlier attempt to stop it. */
export function wishToStop(stopReason: RunReason): RunPatch {
  return { stopReason, stopSent: false, stopFailure: null, stopDetail: null, failedChecks: 0 }
}

/** Cancels a run that has not begun. The agent of one that has is asked to stop it at the next check. */
export function askToStop(run: AttemptRow, reason: RunReason, now: Date): RunPatch {
  // What the agent last said, such as a question, is not why the run ends.
  const halted = { ...halt(run, reason, now), ...(run.reason === 'awaiting' && { detail: null }) }
  if (halted.open === false) return halted
  const checkAt = run.state === 'starting' ? halted.checkAt : now
  return { ...halted, ...endSuspension(run, now), checkAt, ...wishToStop(run.stopReason ?? reason) }
}
