import type { Locale } from '@/lib/base/locale'
import { say } from '@/lib/base/phrase'
import { inWords } from '@/lib/base/refusal'
import { toIso } from '@/lib/base/time'
import type { RequestContent } from '@/lib/protocol/requests'
import type { RunAccess } from '../rules'
import { describeFailedCall } from '../sentence'
import type { RequestHead, RequestRow } from './row'
import { whyNotAnswer, whyNotReject } from './rules'
import type { RequestSummary, RequestView } from './schemas'

export function summarizeRequest(access: RunAccess, request: RequestHead, now: Date): RequestSummary {
  const { id, kind, state, title, preview, escalated, answeredBy, note, delivery } = request
  const { locale } = access.actor
  return {
    id,
    kind,
    state,
    title,
    preview,
    createdAt: request.createdAt.toISOString(),
    expiresAt: request.expiresAt.toISOString(),
    escalated,
    settledAt: state === 'open' ? null : toIso(request.settledAt),
    answeredBy,
    note,
    delivery,
    problem: describeProblem(request, locale),
    blocked: {
      answer: inWords(whyNotAnswer(access, request, now), locale),
      reject: inWords(whyNotReject(access, request, now), locale),
    },
  }
}

export function viewRequest(access: RunAccess, request: RequestRow, now: Date): RequestView {
  const content: RequestContent = JSON.parse(request.content)
  const input = request.input === null ? null : JSON.parse(request.input)
  return { ...summarizeRequest(access, request, now), ...content, input }
}

function describeProblem({ state, problem, problemDetail, answeredBy }: RequestHead, locale: Locale): string | null {
  if (!problem || state === 'expired' || state === 'withdrawn') return null
  const own = problem === 'unconfirmed' || problem === 'refused' || problem === 'restored'
  const key = own ? problem : state === 'open' ? 'failed' : 'delayed'
  const outcome = say(locale, `approvals.problem.${key}`, { name: answeredBy ?? '' })
  return describeFailedCall(outcome, { reason: own ? null : problem, detail: problemDetail }, locale)
}
