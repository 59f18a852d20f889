import { AISDKError, APICallError } from 'ai'
import { isPlainObject } from 'es-toolkit'
import type { Phrase, PhraseValues } from '@/lib/base/phrase'
import { SECOND } from '@/lib/base/time'
import { codeOf } from '@/lib/net/web'
import { storable } from '@/lib/protocol/text'
import type { Connection } from '@/lib/subjects/providers/connection'

const MAX_QUOTED_LENGTH = 1000
const MIN_SECRET_LENGTH = 9
const BUSY_STATUSES = [429, 502, 503, 504, 529]
const BUSY_WORDS = /overload|rate.?limit|too many requests|unavailable|resource.exhausted/i
const PASSING_WORDS = /server.error|api_error|internal|time.?out/i
/** OpenAI also answers 429 for an empty account, and for a request that is over the account's rate by itself. */
const NOT_MENDED_BY_WAITING = /insufficient_quota|Request too large/
const LASTING_CODES = /ADDRESS_REFUSED|EXCEEDED_MAX_SIZE|CERT|SSL|TLS|SIGNATURE/

/** A busy provider is waited for, a passing fault is tried again a few times, and a lasting one never. */
export type Outlook = 'busy' | 'passing' | 'lasting'

interface FaultDetails {
  /** The provider's own words. */
  message?: string
  status?: number
  code?: string
  retryAfter?: string | null
}

/** Why a call to a provider failed. */
export class ProviderFault extends Error {
  constructor(
    readonly type: 'refused' | 'status' | 'reported' | 'unreachable' | 'dropped' | 'late' | 'unreadable' | 'unfinished',
    readonly outlook: Outlook,
    readonly details: FaultDetails = {},
  ) {
    super(`The call to the provider failed: ${type}`)
  }

  /** Names the provider, and hides its key where it echoes it. */
  toPhrase({ provider, apiKey = '', baseUrl }: Connection): Phrase {
    const { message = '', status = 0, code = '' } = this.details
    const secrets = [apiKey, ...new URL(baseUrl).searchParams.values()].filter((v) => v.length >= MIN_SECRET_LENGTH)
    const quoted = secrets.reduce((text, secret) => text.replaceAll(secret, '[redacted]'), message)
    const values: PhraseValues = {
      named: String(provider !== null),
      provider: provider ?? '',
      message: storable(quoted.slice(0, MAX_QUOTED_LENGTH)),
      status: String(status),
      code,
    }
    return { key: `providers.fault.${this.type}`, values }
  }

  /** How long the provider asked to be left alone. `Retry-After` holds either seconds or a date. */
  retryAfterMs(now: Date): number {
    const text = this.details.retryAfter ?? ''
    const waitMs = Number.isNaN(Number(text)) ? Date.parse(text) - now.getTime() : Number(text) * SECOND
    return Math.max(waitMs || 0, 0)
  }
}

/** The fault in an answer with an error status. Only the message of a JSON body is ever shown, never a page. */
export function faultOfStatus({ status, headers }: Response, body: unknown): ProviderFault {
  const error = findError(body)
  const outlook = NOT_MENDED_BY_WAITING.test(`${error?.labels} ${error?.message}`) ? 'lasting' : outlookOfStatus(status)
  const details = { status, message: error?.message, retryAfter: headers.get('retry-after') }
  return new ProviderFault(error ? 'refused' : 'status', outlook, details)
}

/** The fault in a body, or in an event of a stream, that came with status 200. */
export function faultInBody(body: unknown): ProviderFault | undefined {
  const error = findError(body)
  if (!error) return undefined
  const { message, status, labels } = error
  const words = `${labels} ${message}`
  const byWords = BUSY_WORDS.test(words) ? 'busy' : PASSING_WORDS.test(words) ? 'passing' : 'lasting'
  return new ProviderFault('reported', status ? outlookOfStatus(status) : byWords, { message })
}

/** Reads what a call threw. Returns undefined for an error of Studio's own. */
export function toFault(error: unknown, connected: boolean): ProviderFault | undefined {
  if (error instanceof ProviderFault) return error
  // The SDK throws when the first event of a stream is an error.
  if (APICallError.isInstance(error) && error.statusCode && error.statusCode >= 400) {
    const outlook = NOT_MENDED_BY_WAITING.test(error.responseBody ?? '') ? 'lasting' : outlookOfStatus(error.statusCode)
    return new ProviderFault('reported', outlook, { message: error.message })
  }
  const code = codeOf(error) ?? (isBrokenOff(error) ? 'ECONNRESET' : undefined)
  if (code) {
    return new ProviderFault(connected ? 'dropped' : 'unreachable', LASTING_CODES.test(code) ? 'lasting' : 'passing', {
      code,
    })
  }
  // `fetch` gives no code when it refuses a port.
  if (error instanceof Error && error.cause instanceof Error && !connected) {
    return new ProviderFault('unreachable', 'lasting', { code: error.cause.message })
  }
  return AISDKError.isInstance(error) ? new ProviderFault('unreadable', 'lasting') : undefined
}

/** `fetch` gives no code when a connection closes between two chunks of a body. */
function isBrokenOff(error: unknown): boolean {
  return error instanceof Error && (error.message === 'terminated' || isBrokenOff(error.cause))
}

function outlookOfStatus(status: number): Outlook {
  if (BUSY_STATUSES.includes(status)) return 'busy'
  return status === 408 || status === 409 || (status >= 500 && status !== 501) ? 'passing' : 'lasting'
}

/** Reads `{error: {message}}`, `{error: "…"}`, `{message}` and `{detail}`, each of which may also come in a list. */
function findError(body: unknown): { message: string; status?: number; labels: string } | undefined {
  const outer: unknown = Array.isArray(body) ? body[0] : body
  if (!isPlainObject(outer)) return undefined
  const nested: unknown = outer.error || outer.response?.error
  // Some gateways put `message: "success"` beside an answer, and Anthropic's first event has a `message` too.
  const isAnswer = ['choices', 'content', 'output', 'candidates', 'data'].some((field) => outer[field])
  if (!nested && (isAnswer || outer.type === 'message_start')) return undefined
  const error = isPlainObject(nested) ? nested : outer
  const said: unknown =
    (typeof nested === 'string' && !outer.message && nested) || error.message || error.detail || nested
  if (!said) return undefined
  return {
    message: typeof said === 'string' ? said : JSON.stringify(said),
    status: [error.code, error.status, error.statusCode].map(Number).find((code) => code >= 400 && code < 600),
    labels: JSON.stringify([error.type, error.code, error.status]),
  }
}
