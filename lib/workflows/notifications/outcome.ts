import type { Locale } from '@/lib/base/locale'
import { say } from '@/lib/base/phrase'
import { HOUR, later, SECOND } from '@/lib/base/time'
import type { ResultDelivery } from '@/lib/db/client'
import type { Reply } from '@/lib/net/outbound'

/** Ten attempts this far apart still end before a message expires. */
export const LONGEST_RETRY_AFTER_MS = 6 * HOUR

/** What each problem makes of a message: `pending` is worth another attempt. */
const STATE_BY_PROBLEM = {
  connection: 'pending',
  timeout: 'pending',
  status: 'pending',
  redirect: 'pending',
  smtp_unavailable: 'pending',
  smtp_login: 'pending',
  smtp_tls: 'pending',
  gone: 'failed',
  address_refused: 'failed',
  too_large: 'failed',
  smtp_refused: 'failed',
  expired: 'failed',
  chat_refused: 'failed',
  // Only results have these four. People expect a result, so one that cannot be sent has failed.
  smtp_missing: 'failed',
  webhook_deleted: 'failed',
  webhook_disabled: 'failed',
  creator_no_access: 'failed',
  no_smtp: 'withheld',
  email_off: 'withheld',
  no_access: 'withheld',
  settled: 'withheld',
  webhook_off: 'withheld',
  nothing_new: 'withheld',
  empty: 'withheld',
  unchanged: 'withheld',
  recipient_removed: 'withheld',
  restored: 'withheld',
} as const

export type ProblemCode = keyof typeof STATE_BY_PROBLEM

/** Why a message did not arrive, or null if it did. */
export type Problem = { code: ProblemCode; detail?: string | number; retryAt?: Date } | null

export type Outcome = Pick<ResultDelivery, 'state' | 'problem' | 'problemDetail'>

/** A chat answers with these when its webhook was revoked or it cannot take the message, which no retry mends. */
const FINAL_IN_CHATS = [400, 401, 403, 404, 413]

export function problemOfReply(reply: Reply, now: Date, fromChat = false): Problem {
  if (reply.kind === 'failure') return { code: reply.cause, detail: reply.code }
  const { status } = reply
  if (status < 300) return null
  if (status < 400) return { code: 'redirect', detail: status }
  if (status === 410) return { code: 'gone', detail: status }
  if (fromChat && FINAL_IN_CHATS.includes(status)) return { code: 'chat_refused', detail: status }
  return { code: 'status', detail: status, retryAt: readRetryAfter(reply.headers['retry-after'], now) }
}

/** The header holds a number of seconds or an HTTP date, which is in GMT even in the one form that does not say so. */
function readRetryAfter(header: string | string[] | undefined, now: Date): Date | undefined {
  const text = [header].flat()[0]?.trim() ?? ''
  const date = /^[a-z]{3}/i.test(text) ? Date.parse(`${text.replace(/ GMT$/, '')} GMT`) : Number.NaN
  const waitMs = /^\d+$/.test(text) ? Number(text) * SECOND : date - now.getTime()
  return waitMs > 0 ? later(now, Math.min(waitMs, LONGEST_RETRY_AFTER_MS)) : undefined
}

/** Reads what nodemailer throws. */
export function problemOfSmtp({ code, responseCode = 0 }: { code?: string; responseCode?: number }): Problem {
  const detail = responseCode || code
  if (code === 'EAUTH') return { code: 'smtp_login', detail }
  if (code === 'ETLS') return { code: 'smtp_tls', detail }
  return { code: responseCode >= 500 ? 'smtp_refused' : 'smtp_unavailable', detail }
}

/** The columns of a message after an attempt. */
export function outcomeOf(problem: Problem, mayRetry: boolean): Outcome {
  if (!problem) return { state: 'sent', problem: null, problemDetail: null }
  const state = STATE_BY_PROBLEM[problem.code]
  return {
    state: state === 'pending' && !mayRetry ? 'failed' : state,
    problem: problem.code,
    problemDetail: problem.detail?.toString() ?? null,
  }
}

export function describeProblem(
  locale: Locale,
  { problem, problemDetail }: Omit<Outcome, 'state'>,
): { code: ProblemCode; message: string } | null {
  const code = problem as ProblemCode | null
  return code && { code, message: say(locale, `alerts.problem.${code}`, { detail: problemDetail ?? 'none' }) }
}
