import { later, MINUTE, SECOND } from '@/lib/base/time'
import { INTERRUPTED, JobEnded, outOfBudget, STOPPED } from './ending'
import { type Budget, type Fit, fitCall, type ModelCall, type Reservation } from './reservation'

/** With more of a budget left than this, a job that runs out is too large, and smaller ones may still fit. */
const LAST_SHARE = 0.1
const ASK_AGAIN_MS = SECOND

/** The call that a job wants to make next. */
export type CallRequest = ({ kind: 'model' } & ModelCall) | { kind: 'tool' }

/** The limits on a job, and what counts against them. */
export interface Load {
  stopWanted: boolean
  budgets: Budget[]
  maxActionsPerMinute: number
  recentActions: number
  oldestActionAt: Date | null
}

export type Verdict =
  | { kind: 'granted'; reservation?: Reservation }
  | { kind: 'wait'; until: Date }
  | { kind: 'refused'; end: JobEnded; closes?: Budget }

/** For a node that has lost its job to another. Its report of this end is not stored either. */
export const LOST: Verdict = { kind: 'refused', end: new JobEnded(INTERRUPTED) }

/** Says whether a job may make a call. */
export function judgeRequest(request: CallRequest, load: Load, now: Date): Verdict {
  if (load.stopWanted) return { kind: 'refused', end: new JobEnded(STOPPED) }
  if (request.kind === 'tool') {
    if (load.recentActions < load.maxActionsPerMinute) return { kind: 'granted' }
    return { kind: 'wait', until: later(load.oldestActionAt ?? now, MINUTE) }
  }
  const fit = fitCall(request, load.budgets)
  if (fit.kind === 'taken') return { kind: 'wait', until: later(now, ASK_AGAIN_MS) }
  return fit.kind === 'fits' ? { kind: 'granted', reservation: fit } : refusalFor(fit)
}

function refusalFor({ budget, needed, left }: Extract<Fit, { kind: 'short' }>): Verdict {
  const { of, limit } = budget
  const values = { of, needed: needed.toNumber(), left: left.toNumber() }
  const end = outOfBudget(of, { key: of === 'day' ? 'builtin.tokensShort' : 'builtin.capShort', values })
  return { kind: 'refused', end, closes: left.gt(0) && left.lte(limit.mul(LAST_SHARE)) ? budget : undefined }
}
