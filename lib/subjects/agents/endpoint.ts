import { randomBytes } from 'node:crypto'
import { attempt } from 'es-toolkit'
import { type Actor, adminOnly } from '@/lib/base/actor'
import { invalid, StudioError } from '@/lib/base/errors'
import { type Redactor, redactorOf } from '@/lib/base/redact'
import type { SecretBox } from '@/lib/base/secret-box'
import type { Agent } from '@/lib/db/client'
import { callbackToken } from '@/lib/protocol/callback'
import { readHeaders } from '@/lib/subjects/tool-servers/headers'
import { readUrl, shownUrl } from '@/lib/subjects/tool-servers/url'
import type { EndpointKind } from './endpoint-schemas'
import type { AgentView } from './schemas'

const SECRET_BYTES = 32
/** A shorter header value, such as a version, is no credential, and hiding it would spoil results. */
const SHORTEST_CREDENTIAL = 8
const OWN_HEADER = /^(webhook-(id|timestamp|signature)|idempotency-key|studio-callback-url|a2a-version)$/i

export const URL_FIELDS = { a2a: 'cardUrl', http: 'url' } as const satisfies Record<EndpointKind, string>

/** How Studio reaches an A2A or HTTP agent. It is stored sealed, since even an address may hold a key. */
export interface Endpoint {
  url: string
  headers: Record<string, string>
  /** The headers as studio.yaml writes them, if they refer to the environment. */
  references?: Record<string, string>
  /** Signs the starts of an HTTP agent. */
  signingSecret: string
  /** The secret before the last renewal, which also signs until this instant. */
  previous?: { signingSecret: string; until: string }
  /** Makes the tokens of callback addresses. It never changes, so that a running job can always report. */
  callbackKey: string
}

export function newSigningSecret(): string {
  return `whsec_${randomBytes(SECRET_BYTES).toString('base64')}`
}

export function newEndpointKeys(): Pick<Endpoint, 'signingSecret' | 'callbackKey'> {
  return { signingSecret: newSigningSecret(), callbackKey: randomBytes(SECRET_BYTES).toString('base64') }
}

export function sealEndpoint(secrets: SecretBox, endpoint: Endpoint): string {
  return secrets.seal(JSON.stringify(endpoint))
}

export function openEndpoint(secrets: SecretBox, { sealedEndpoint }: Pick<Agent, 'sealedEndpoint'>): Endpoint {
  return JSON.parse(secrets.open(sealedEndpoint ?? ''))
}

export function readEndpointUrl(text: string, field: string): URL {
  return readUrl(text, field, 'endpoints.errors.notHttp')
}

export function readEndpointHeaders(typed: Record<string, string>, field: string): Record<string, string> {
  const [error, headers] = attempt(() => readHeaders(typed))
  if (!headers) throw error instanceof StudioError ? invalid(field, error.key, error.details.values) : error
  const name = Object.keys(headers).find((each) => OWN_HEADER.test(each))
  if (name) throw invalid(field, 'toolServers.errors.headerReserved', { name })
  return headers
}

/** Hides what Studio sent with a run, should the agent echo it, as a workflow that returns its request does. */
export function redactorFor({ url, headers, signingSecret, previous, callbackKey }: Endpoint, runId: string): Redactor {
  const inHeaders = Object.entries(headers).flatMap(([name, value]) =>
    /^(accept|user-agent)/i.test(name) ? [] : [value, value.replace(/^\w+ +/, '')],
  )
  const inQuery = [...new URL(url).searchParams].map(([name, value]) => value || name)
  const credentials = [...inHeaders, ...inQuery].filter(({ length }) => length >= SHORTEST_CREDENTIAL)
  return redactorOf([...credentials, signingSecret, previous?.signingSecret, callbackToken(callbackKey, runId)])
}

type Reached = Pick<Agent, 'sealedEndpoint' | 'honoursKey' | 'scheduledStart'>

export function viewEndpoint(secrets: SecretBox, actor: Actor, agent: Reached): AgentView['endpoint'] {
  if (!agent.sealedEndpoint) return null
  const { url, headers } = openEndpoint(secrets, agent)
  const { honoursKey, scheduledStart } = agent
  return { url: adminOnly(actor) ? null : shownUrl(url), headerNames: Object.keys(headers), honoursKey, scheduledStart }
}

export type Standing = Pick<Agent, 'schedulable' | 'startable' | 'unschedulableReason'>

/** What an A2A or HTTP agent accepts, unless it is retired or refused. */
export function standingOf(scheduledStart: boolean): Standing {
  return { schedulable: scheduledStart, startable: true, unschedulableReason: scheduledStart ? null : 'manual_only' }
}

/** What was learnt at one address says nothing of the next. */
export const NEVER_CALLED = { reachable: null, reachableChangedAt: null, formLoadedAt: null } as const
