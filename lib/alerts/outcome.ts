import type { Reply } from '@/lib/core/outbound'
import type { AlertMessage } from '@/lib/db/client'

/** What each problem makes of a message: `pending` is worth another attempt. */
const STATE_BY_PROBLEM = {
  connection: 'pending',
  timeout: 'pending',
  status: 'pending',
  redirect: 'pending',
  smtp_unavailable: 'pending',
  smtp_login: 'pending',
  gone: 'failed',
  address_refused: 'failed',
  too_large: 'failed',
  smtp_refused: 'failed',
  expired: 'failed',
  no_smtp: 'withheld',
  email_off: 'withheld',
  no_access: 'withheld',
} as const

export type ProblemCode = keyof typeof STATE_BY_PROBLEM

/** Why a message did not arrive, or null if it did. */
export type Problem = { code: ProblemCode; detail?: string | number } | null

export function problemOfReply(reply: Reply): Problem {
  if (reply.kind === 'failure') return { code: reply.cause, detail: reply.code }
  const { status } = reply
  if (status < 300) return null
  if (status < 400) return { code: 'redirect', detail: status }
  return { code: status === 410 ? 'gone' : 'status', detail: status }
}

/** Reads what nodemailer throws. */
export function problemOfSmtp({ code, responseCode = 0 }: { code?: string; responseCode?: number }): Problem {
  const detail = responseCode || code
  if (code === 'EAUTH') return { code: 'smtp_login', detail }
  return { code: responseCode >= 500 ? 'smtp_refused' : 'smtp_unavailable', detail }
}

/** The columns of a message after an attempt. */
export function outcomeOf(
  problem: Problem,
  mayRetry: boolean,
): Pick<AlertMessage, 'state' | 'problem' | 'problemDetail'> {
  if (!problem) return { state: 'sent', problem: null, problemDetail: null }
  const state = STATE_BY_PROBLEM[problem.code]
  return {
    state: state === 'pending' && !mayRetry ? 'failed' : state,
    problem: problem.code,
    problemDetail: problem.detail?.toString() ?? null,
  }
}
