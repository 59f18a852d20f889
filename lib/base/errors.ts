import type { Locale } from './locale'
import { type MessageKey, type PhraseValues, say } from './phrase'

export const STATUS_BY_CODE = {
  invalid_input: 400,
  unauthenticated: 401,
  forbidden: 403,
  agent_disabled: 403,
  not_found: 404,
  method_not_allowed: 405,
  conflict: 409,
  not_schedulable: 409,
  frozen: 409,
  too_large: 413,
  rate_limited: 429,
  token_budget: 429,
  cost_budget: 429,
  queue_full: 429,
  internal: 500,
  no_provider: 503,
  unavailable: 503,
} as const

export type ErrorCode = keyof typeof STATUS_BY_CODE

export interface ErrorDetails {
  values?: PhraseValues
  /** Dotted path of the input at fault, such as `input.topic`. */
  field?: string
  retryAfterSeconds?: number
  /** Further facts for programs, placed beside `code` and `message`. */
  extra?: Record<string, unknown>
}

/** A value that the caller and someone else both changed. An absent value is a removed key. */
export interface Conflict {
  field: string
  /** The parts of `field`, which may themselves hold dots. */
  path: string[]
  requested?: unknown
  current?: unknown
}

export interface ErrorBody {
  code: ErrorCode
  message: string
  field?: string
  conflicts?: Conflict[]
  /** The limit that a length of time broke, so that a form can give it in the unit of its field. */
  limit?: { side: 'least' | 'most'; seconds: number }
}

/** A refusal that the caller may read. Any other error is logged and hidden. */
export class StudioError extends Error {
  constructor(
    readonly code: ErrorCode,
    readonly key: MessageKey,
    readonly details: ErrorDetails = {},
  ) {
    const message = say('en', key, details.values)
    // A list makes several refusals for each row, and their stacks would be a third of its cost.
    const { stackTraceLimit } = Error
    Error.stackTraceLimit = 0
    super(message)
    Error.stackTraceLimit = stackTraceLimit
  }

  toBody(locale: Locale): ErrorBody {
    const { values, field, extra } = this.details
    return { ...extra, code: this.code, message: say(locale, this.key, values), ...(field && { field }) }
  }
}

export function invalid(field: string, key: MessageKey, values?: PhraseValues): StudioError {
  return new StudioError('invalid_input', key, { field, values })
}
