import type { InputOf, OperationName, OutputOf } from '@/lib/api/registry'
import { toRequest, toRoute } from '@/lib/api/routes'
import type { ErrorBody } from '@/lib/base/errors'
import { OperatorError } from '@/lib/base/operator-error'
import { MINUTE } from '@/lib/base/time'
import { createFetch } from '@/lib/net/proxies'
import type { ProblemView } from '@/lib/workflows/config/schemas'
import type { OutputOptions } from './output'

const ANSWER_TIMEOUT = 5 * MINUTE

/** Repeated from the operations, because importing those would load the server. */
export const ROUTES = {
  applyConfig: 'POST /api/config',
  exportConfig: 'GET /api/config',
  listSchedules: 'GET /api/schedules',
  triggerSchedule: 'POST /api/schedules/{id}/trigger',
  pauseSchedule: 'POST /api/schedules/{id}/pause',
  resumeSchedule: 'POST /api/schedules/{id}/resume',
  explainSchedule: 'GET /api/schedules/{id}/explain',
  listResults: 'GET /api/schedules/{id}/results',
  getSchedule: 'GET /api/schedules/{id}',
  listRuns: 'GET /api/runs',
  getRun: 'GET /api/runs/{id}',
} as const satisfies Partial<Record<OperationName, string>>

export interface ApiOptions extends OutputOptions {
  url?: string
  key?: string
}

export type Call = <Name extends keyof typeof ROUTES>(
  name: Name,
  input: { [Field in keyof InputOf<Name>]?: unknown },
) => Promise<OutputOf<Name>>

type RefusalBody = ErrorBody & { problems?: ProblemView[] }

/** Studio answered, and said no. */
export class ApiRefusal extends OperatorError {
  constructor(
    readonly status: number,
    readonly body: RefusalBody,
  ) {
    super(body.message)
  }
}

/** Null in place of a refusal that says there is no such thing. */
export function ifFound<Value>(answer: Promise<Value>): Promise<Value | null> {
  return answer.catch((error: unknown) => {
    if (error instanceof ApiRefusal && error.status === 404) return null
    throw error
  })
}

export function connect(options: ApiOptions): Call {
  const origin = readOrigin(options)
  const key = readKey(options)
  const fetch = createFetch()
  return async (name, input) => {
    const request = toRequest(origin, key, toRoute(ROUTES[name]), input)
    const init = { redirect: 'manual', signal: AbortSignal.timeout(ANSWER_TIMEOUT) } as const
    const response = await fetch(request, init).catch((error: Error & { cause?: NodeJS.ErrnoException }) => {
      const cause = error.cause?.code ?? error.cause?.message ?? error.message
      throw new OperatorError(`No answer from ${origin} (${cause}). Check that Studio is running there, or give --url.`)
    })
    const body = await response.json().catch(() => undefined)
    if (response.ok && body) return body
    if (typeof body?.error?.message === 'string') throw new ApiRefusal(response.status, body.error)
    throw new OperatorError(`${origin} answered with status ${response.status}, and not as Studio does. Check --url.`)
  }
}

function readOrigin({ url }: ApiOptions): string {
  const { STUDIO_URL, PORT } = process.env
  const address = (url ?? (STUDIO_URL || `http://127.0.0.1:${PORT || 3000}`)).trim()
  if (/^https?:\/\//i.test(address) && URL.canParse(address)) return new URL(address).origin
  throw new OperatorError('--url or STUDIO_URL must be an http or https address, such as http://127.0.0.1:3000.')
}

function readKey({ key = process.env.STUDIO_API_KEY }: ApiOptions): string {
  const text = key?.trim()
  if (!text) throw new OperatorError('An API key is needed: set STUDIO_API_KEY, or give --key. Make one in Settings.')
  if (/[^!-~]/.test(text)) throw new OperatorError('The API key has a space or another stray character. Copy it again.')
  return text
}
