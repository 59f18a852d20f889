import { isEqual, isUndefined, mapValues, omitBy, pick, pickBy } from 'es-toolkit'
import { invalid } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/schemas'
import type { SecretBox } from '@/lib/base/secret-box'
import type { Studio } from '@/lib/context/studio'
import type { Agent, Tx } from '@/lib/db/client'
import { DEFAULT_TIMEOUT_SECONDS } from '@/lib/protocol/job'
import { NEVER_CALLED, newEndpointKeys, openEndpoint, sealEndpoint, standingOf } from '@/lib/subjects/agents/endpoint'
import { ENDPOINT_KINDS } from '@/lib/subjects/agents/endpoint-schemas'
import { onAgentsSchedulable, onAgentsWithdrawn } from '@/lib/subjects/schedules/agent-changes'
import { shownUrl } from '@/lib/subjects/tool-servers/url'
import { BUILTIN_FIELDS } from './builtin'
import type { Access, TypedAccess } from './endpoint-checks'
import type { AgentEdit } from './schemas'

// How the dashboard and the API write an A2A or HTTP agent.

const SHARED_FIELDS = ['displayName', 'description', 'timeoutSeconds'] as const

export const ENDPOINT_FIELDS = [...ENDPOINT_KINDS, 'scheduledStart'] as const

/** An agent never changes its kind, and a field of another kind would do nothing. */
export function refuseOtherKinds(kind: Agent['kind'], request: AgentEdit): void {
  const own: readonly string[] = kind === 'builtin' ? BUILTIN_FIELDS : [...SHARED_FIELDS, kind, 'scheduledStart']
  const field = [...BUILTIN_FIELDS, ...ENDPOINT_FIELDS].find(
    (each) => request[each] !== undefined && !own.includes(each),
  )
  if (field) throw invalid(field, 'endpoints.errors.otherKind', { field, kind })
}

export function typedAccessOf({ a2a, http }: AgentEdit): TypedAccess {
  return { url: a2a?.cardUrl ?? http?.url, headers: (a2a ?? http)?.headers, origin: a2a?.origin }
}

/** In a request's words, and without any secret, to merge an edit with. */
export function endpointFieldsOf(secrets: SecretBox, agent: Agent): AgentEdit {
  if (!agent.sealedEndpoint) return {}
  const url = shownUrl(openEndpoint(secrets, agent).url)
  const { scheduledStart, honoursKey, address } = agent
  return agent.kind === 'a2a'
    ? { scheduledStart, a2a: { cardUrl: url, origin: address ?? undefined } }
    : { scheduledStart, http: { url, honoursKey } }
}

/** Stores what is given, pauses or frees its schedules, and returns the changes. The agent must be locked. */
export async function writeEndpoint(
  studio: Studio,
  tx: Tx,
  before: Agent,
  { edit, access }: { edit: AgentEdit; access: Access | null },
  now: Date,
): Promise<{ agent: Agent; changes: JsonObject }> {
  const { secrets } = studio
  const had = before.sealedEndpoint ? openEndpoint(secrets, before) : undefined
  const moved = access !== null && (access.url !== had?.url || access.origin !== before.address)
  const wanted = {
    ...pick(edit, ['displayName', 'description', 'scheduledStart']),
    timeoutSeconds: edit.timeoutSeconds === null ? DEFAULT_TIMEOUT_SECONDS : edit.timeoutSeconds,
    // The promise was made of one endpoint, and a repeat would have another do its work twice.
    honoursKey: edit.http?.honoursKey ?? (moved ? false : undefined),
    address: access?.origin,
  }
  const changed = pickBy(omitBy(wanted, isUndefined), (value, column) => !isEqual(value, before[column]))
  // A new address has been checked, so it mends one that led to a controller. A retired agent stays retired.
  const inService = before.startable || (moved && before.unschedulableReason === 'supervaizer')
  const standing = inService ? standingOf(changed.scheduledStart ?? before.scheduledStart) : undefined
  const flips = standing !== undefined && standing.schedulable !== before.schedulable
  const endpoint = access && {
    ...(had ?? newEndpointKeys()),
    ...pick(access, ['url', 'headers']),
    references: undefined,
  }
  const agent = await tx.agent.update({
    where: { id: before.id },
    data: {
      ...changed,
      ...standing,
      ...(flips && { capabilityChangedAt: now }),
      ...(moved && NEVER_CALLED),
      ...(endpoint && { sealedEndpoint: sealEndpoint(secrets, endpoint) }),
    },
  })
  if (flips) await (agent.schedulable ? onAgentsSchedulable : onAgentsWithdrawn)(studio, tx, [agent.id], now)
  const changes = {
    ...mapValues(changed, (to, column) => ({ from: before[column], to })),
    ...(had && access && access.url !== had.url && { urlReplaced: true }),
    ...(had && access && !isEqual(access.headers, had.headers) && { headersReplaced: true }),
  }
  return { agent, changes }
}
