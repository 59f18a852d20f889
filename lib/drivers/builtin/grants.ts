import { later, MINUTE, SECOND } from '@/lib/base/time'
import { INTERRUPTED, JobEnded, outOfTokens, STOPPED } from './ending'

/** A model call that may write fewer tokens than this is not worth the cost of its input. */
const MIN_OUTPUT_TOKENS = 16
/** With more of the budget left than this, a job that runs out is too large, and smaller ones may still fit. */
const LAST_SHARE = 0.1
const ASK_AGAIN_MS = SECOND

/** The call that a job wants to make next. */
export type CallRequest = { kind: 'model'; inputTokens: number; maxOutputTokens: number } | { kind: 'tool' }

/** An agent's limits, and what counts against them. */
export interface AgentLoad {
  maxTokensPerDay: number
  tokensToday: number
  /** By its jobs, for their model calls under way. */
  reservedTokens: number
  maxActionsPerMinute: number
  recentActions: number
  oldestActionAt: Date | null
}

export type Verdict =
  | { kind: 'granted'; reservedTokens: number }
  | { kind: 'wait'; until: Date }
  | { kind: 'refused'; end: JobEnded; closesDay?: boolean }

/** For a node that has lost its job to another. Its report of this end is not stored either. */
export const LOST: Verdict = { kind: 'refused', end: new JobEnded(INTERRUPTED) }

/** Says whether a job may make a call. */
export function judgeRequest(request: CallRequest, job: { stopWanted: boolean }, load: AgentLoad, now: Date): Verdict {
  if (job.stopWanted) return { kind: 'refused', end: new JobEnded(STOPPED) }
  if (request.kind === 'tool') {
    if (load.recentActions < load.maxActionsPerMinute) return { kind: 'granted', reservedTokens: 0 }
    return { kind: 'wait', until: later(load.oldestActionAt ?? now, MINUTE) }
  }

  const left = Math.max(0, Math.floor(load.maxTokensPerDay - load.tokensToday))
  const needed = request.inputTokens + Math.min(MIN_OUTPUT_TOKENS, request.maxOutputTokens)
  if (left < needed) {
    const end = outOfTokens({ key: 'builtin.tokensShort', values: { needed, left } })
    return { kind: 'refused', end, closesDay: left > 0 && left <= load.maxTokensPerDay * LAST_SHARE }
  }
  // Other jobs usually return much of what they reserved, so waiting for them is better than cutting the reply short.
  const reservedTokens = Math.min(left, request.inputTokens + request.maxOutputTokens)
  if (reservedTokens > left - load.reservedTokens) return { kind: 'wait', until: later(now, ASK_AGAIN_MS) }
  return { kind: 'granted', reservedTokens }
}
