import { StudioError } from '@/lib/base/errors'
import type { Refusal } from '@/lib/base/refusal'
import { whyNotAsOwnerOrAdmin } from '@/lib/subjects/access/missions'
import { type RunAccess, whyNotOwnRequest } from '../rules'
import { hasRequestExpired } from './life'
import type { RequestHead } from './row'

export function whyNotReject({ actor, owns }: RunAccess, request: RequestHead, now: Date): Refusal {
  return whyNotAsOwnerOrAdmin(actor, owns) ?? whySettled(request, now)
}

/** A tool call follows the rule for whole runs. A question or a form may be answered by whoever started the run. */
export function whyNotAnswer(access: RunAccess, request: RequestHead, now: Date): Refusal {
  return whyNotReject(access, request, now) ?? (request.kind === 'tool' ? whyNotOwnRequest(access) : null)
}

function whySettled(request: RequestHead, now: Date): Refusal {
  // The engine may not have stored the expiry yet.
  const state = hasRequestExpired(request, now) ? 'expired' : request.state
  if (state === 'open') return null
  const values = { name: request.answeredBy ?? '' }
  return new StudioError('conflict', `approvals.settled.${state}`, { values, extra: { state } })
}
