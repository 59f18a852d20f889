import { uniqBy } from 'es-toolkit'
import { earliest, later, MINUTE, SECOND } from '@/lib/base/time'
import type { Agent } from '@/lib/db/client'
import type { Answer } from '@/lib/protocol/job'
import { isTooLong, type JobRequest, MAX_OPEN_REQUESTS } from '@/lib/protocol/requests'
import { requestExpiryMs } from '@/lib/subjects/agents/approval'
import type { RequestHead, RequestPatch } from './row'

/** A report that was on its way while an answer was sent may still list the request. It is not believed this long. */
export const STALE_REPORT_MS = 30 * SECOND
/** An answer whose fate is unknown is left this long, so that a check of the job can show whether it arrived. */
const UNCONFIRMED_ANSWER_MS = MINUTE
const SEND_AGAIN_MS = 10 * SECOND

export type RequestPolicy = Pick<Agent, 'approvalExpirySeconds' | 'approvalEscalateSeconds'>

type Times = Pick<RequestHead, 'expiresAt' | 'escalatesAt' | 'escalated'>

/** A job that is not suspended has a `deadline`, and its requests last as long as it does. */
export function timesOf(policy: RequestPolicy, deadline: Date | null, now: Date): Times {
  const { approvalExpirySeconds: expiry, approvalEscalateSeconds: escalation } = policy
  const expiresAt = deadline ?? later(now, requestExpiryMs(expiry))
  const escalatesAt = escalation ? later(now, escalation * SECOND) : null
  return { expiresAt, escalatesAt: escalatesAt && escalatesAt < expiresAt ? escalatesAt : null, escalated: false }
}

export function nextCheckOfOpen({ expiresAt, escalatesAt, escalated }: Times): Date {
  return escalatesAt && !escalated ? earliest(escalatesAt, expiresAt) : expiresAt
}

export function hasRequestExpired({ state, expiresAt }: Pick<RequestHead, 'state' | 'expiresAt'>, now: Date): boolean {
  return state === 'open' && expiresAt <= now
}

/** Compares what a job now asks for with its listed requests, and with those that it has only just stopped listing. */
export function compareRequests(
  stored: RequestHead[],
  reported: JobRequest[],
  stepKeys: string[] = [],
): { added: JobRequest[]; gone: RequestHead[] } {
  const reportedKeys = new Set(reported.map(({ key }) => key))
  // A step that still awaits once it has its answer is asking anew, which takes a new request.
  const isListed = ({ key, delivery }: RequestHead): boolean =>
    reportedKeys.has(key) || (stepKeys.includes(key) && delivery !== 'delivered')
  const gone = stored.filter((request) => !request.unlistedAt && !isListed(request))
  const sound = reported.filter((request) => !isTooLong(request))
  return { added: yetToAsk(stored, sound, gone), gone }
}

/** Those of the `wanted` that have no request, as far as there is room for more once the `gone` are withdrawn. */
export function yetToAsk<Wanted extends { key: string }>(
  stored: RequestHead[],
  wanted: Wanted[],
  gone: RequestHead[] = [],
): Wanted[] {
  const known = new Set(stored.flatMap(({ key, unlistedAt, sentAt }) => (!unlistedAt || sentAt ? key : [])))
  const open = stored.filter((request) => request.state === 'open' && !gone.includes(request))
  const unknown = uniqBy(wanted, ({ key }) => key).filter(({ key }) => !known.has(key))
  return unknown.slice(0, Math.max(0, MAX_OPEN_REQUESTS - open.length))
}

/** What becomes of a request once its job no longer asks for it. */
export function unlist(request: RequestHead, now: Date): RequestPatch {
  const { state, delivery, sentAt, problem, expiresAt } = request
  const unlisted = { unlistedAt: now, checkAt: null }
  // The job has moved on, so the answer that may have arrived did.
  if (state === 'open' && problem === 'unconfirmed' && expiresAt > now) {
    return { ...unlisted, state: 'answered', delivery: 'delivered', problem: null, problemDetail: null }
  }
  if (state === 'open') return { ...unlisted, ...unanswered(expiresAt <= now ? 'expired' : 'withdrawn', now) }
  return delivery === 'pending' ? { ...unlisted, delivery: sentAt ? 'delivered' : 'dropped' } : unlisted
}

/** What is done with a request whose check is due. With `sentAt` in the patch, its answer is then sent. */
export function tend(
  request: RequestHead,
  { suspended, repeatable }: { suspended: boolean; repeatable: boolean },
  now: Date,
): RequestPatch {
  // Only a suspended job is told of an expiry. Any other times out at the same instant.
  if (hasRequestExpired(request, now)) {
    return { ...unanswered('expired', now), sentAt: null, checkAt: null, delivery: suspended ? 'pending' : null }
  }
  if (request.state === 'open') return { escalated: true, checkAt: request.expiresAt }
  if (request.sentAt && !repeatable) return { ...reopen(request), problem: 'unconfirmed' }
  return suspended ? { checkAt: null } : { sentAt: now, checkAt: later(now, UNCONFIRMED_ANSWER_MS) }
}

/** A suspended job gets its answers once it has a place again, and any other at once. */
export function awaitDelivery(suspended: boolean, now: Date): RequestPatch {
  const fresh = { sentAt: null, problem: null, problemDetail: null }
  return { ...fresh, settledAt: now, delivery: 'pending', checkAt: suspended ? null : now }
}

/** Applies what the agent said to an answer. Unless it is `repeatable`, one that may have arrived is not sent again. */
export function afterSending(request: RequestHead, answer: Answer, repeatable: boolean, now: Date): RequestPatch {
  if (answer.kind === 'accepted') return { delivery: 'delivered', checkAt: null, problem: null, problemDetail: null }
  const problemDetail = answer.message ?? null
  const arrived = answer.kind === 'failed' && answer.mayHaveArrived
  if (arrived && !repeatable) return { problem: answer.cause, problemDetail }
  const problem = answer.kind === 'refused' ? 'refused' : answer.cause
  const failed = { problem, problemDetail, sentAt: null } as const
  if (request.unlistedAt) return { ...failed, delivery: 'dropped' }
  const mayRetry = answer.kind === 'failed' && answer.retryable
  return { ...failed, ...(mayRetry ? { checkAt: later(now, SEND_AGAIN_MS) } : reopen(request)) }
}

/** Since the backup was taken, the original may have acted on any answer. So a person decides again, and is warned. */
export function afterRestore(request: RequestHead): RequestPatch {
  if (request.state === 'expired') return {}
  return { ...reopen(request), sentAt: null, problem: 'restored', problemDetail: null }
}

/** Asks a person again. The earlier answer stays in the row, for them to start from. */
function reopen(request: RequestHead): RequestPatch {
  if (request.state === 'expired') return { delivery: 'dropped', checkAt: null }
  return { state: 'open', delivery: null, checkAt: nextCheckOfOpen(request) }
}

function unanswered(state: 'expired' | 'withdrawn', now: Date): RequestPatch {
  return { state, settledAt: now, answeredBy: null, input: null, note: null }
}
