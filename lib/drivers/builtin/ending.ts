import type { Phrase } from '@/lib/base/phrase'
import type { JobReport } from '@/lib/protocol/job'
import type { Budget } from './reservation'

/** How a job ended, before it is put into words and cleared of secrets. */
export interface Ending extends Pick<JobReport, 'reason' | 'result' | 'nothingNew'> {
  status: 'succeeded' | 'failed' | 'cancelled'
  why?: Phrase
}

/** Ends a job from wherever it is. Also the reason of its abort signal. */
export class JobEnded extends Error {
  constructor(readonly ending: Ending) {
    super(`The job ended as ${ending.status}`)
  }
}

export const STOPPED: Ending = { status: 'cancelled' }
export const INTERRUPTED = { status: 'failed', reason: 'interrupted' } as const satisfies Ending

/** Makes a node let go of a job that is not over, for any node to take up. Also a reason of its abort signal. */
export class HandedBack extends Error {}

export function interruption(why: Phrase): Ending {
  return { ...INTERRUPTED, why }
}

/** The fault of the provider or of a tool server. */
export function failure(why: Phrase, result?: string): JobEnded {
  return new JobEnded({ status: 'failed', reason: 'provider_error', why, result })
}

export function outOfSteps(why: Phrase): JobEnded {
  return new JobEnded({ status: 'failed', reason: 'step_limit', why })
}

/** Not a failure, just as for a remote job that is stopped for its budget: it must not count towards a pause. */
export function outOfBudget(of: Budget['of'], why: Phrase, result?: string): JobEnded {
  return new JobEnded({ status: 'cancelled', reason: of === 'day' ? 'token_budget' : 'cost_budget', why, result })
}

export function isOutOfBudget(error: unknown): boolean {
  return error instanceof JobEnded && ['token_budget', 'cost_budget'].includes(error.ending.reason ?? '')
}
