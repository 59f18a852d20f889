import { isEqual, isNil, mapValues, omit, omitBy, pickBy } from 'es-toolkit'
import type { SecretBox } from '@/lib/base/secret-box'
import type { Agent } from '@/lib/db/client'
import { DEFAULT_TIMEOUT_SECONDS } from '@/lib/protocol/job'
import {
  type McpServer,
  openDefinition,
  type StoredDefinition,
  sealDefinition,
} from '@/lib/subjects/agents/builtin-definition'
import { nextPromptVersion } from '@/lib/subjects/agents/prompt-versions'
import type { DeclaredAgent, DeclaredBuiltin } from './declared'
import { type AgentColumns, agentFields, differingFields } from './entries'
import { STORED } from './file-schema'
import { endpointFaults, endpointState } from './plan-endpoint'
import { type Fault, fault, keyFault, quoted } from './problems'
import type { ChangeView } from './schemas'
import { serverKey } from './start-file'

type AgentState = AgentColumns &
  Pick<Agent, 'declared' | 'schedulable' | 'startable' | 'unschedulableReason' | 'promptVersion' | 'sealedEndpoint'>

export interface AgentPlan {
  slug: string
  /** Absent only in a dry run, for an agent that Studio has never heard of. */
  stored: Agent | undefined
  after: AgentState
  /** The columns that differ. */
  patch: Partial<AgentState>
  fields: ChangeView['fields']
  /** Whether it stops being schedulable. */
  withdrawn: boolean
  droppedServers: string[]
}

const NO_ENDPOINT = { sealedEndpoint: null, address: null, scheduledStart: false, honoursKey: false } as const

const UNREGISTERED = {
  ...NO_ENDPOINT,
  kind: 'remote',
  description: '',
  timeoutSeconds: DEFAULT_TIMEOUT_SECONDS,
  definition: null,
  schedulable: false,
  startable: false,
  unschedulableReason: 'not_registered',
} as const

const UNHEARD_OF: AgentState = {
  ...UNREGISTERED,
  declared: false,
  promptVersion: null,
  enabled: true,
  maxActionsPerMinute: null,
  maxTokensPerDay: null,
  maxConcurrentTasks: null,
  maxCostPerRun: null,
  tokenPrice: null,
  triggerRoles: null,
  approvalMode: 'none',
  approvalRequired: [],
  approvalExpirySeconds: null,
  approvalEscalateSeconds: null,
}

/** Whether the file may give an agent this MCP server, which Studio does not hold as it is written. */
export type MayDeclareServer = (slug: string, name: string, server: McpServer) => boolean

/** What only the stored agent, or who is asking, can rule out. */
export function* agentFaults(
  secrets: SecretBox,
  { path, slug, builtin, endpoint }: DeclaredAgent,
  stored: Agent | undefined,
  mayDeclare: MayDeclareServer,
): Generator<Fault> {
  const held = openServers(secrets, stored)
  if (builtin && stored?.registeredAt) yield fault([...path, 'name'], 'config.stored.registered', { name: slug })
  // An entry of another kind would erase this agent.
  const kind = endpoint?.kind ?? (builtin ? 'builtin' : 'remote')
  if (stored && stored.kind !== kind && (isEditedInDashboard(stored) || (endpoint && stored.registeredAt))) {
    const key = stored.kind === 'builtin' ? 'config.stored.madeInDashboard' : 'endpoints.errors.kindTaken'
    yield fault([...path, 'name'], key, { name: slug, kind: stored.kind })
  }
  if (endpoint) yield* endpointFaults(secrets, path, endpoint, stored)
  for (const [name, server] of Object.entries(builtin?.mcpServers ?? {})) {
    const place = [...path, 'mcpServers', name]
    const values = { name: quoted(name) }
    if (server === STORED) {
      if (!held.has(name)) yield keyFault(place, 'config.stored.noSuchServer', values)
    } else if (!isEqual(server, held.get(name)) && !mayDeclare(slug, name, server)) {
      yield keyFault(place, 'config.stored.serverFromApi', values)
    }
  }
}

export function isEditedInDashboard(agent: Agent | undefined): boolean {
  return agent !== undefined && agent.kind !== 'remote' && !agent.declared && agent.unschedulableReason !== 'undeclared'
}

export function planDeclared(secrets: SecretBox, entry: DeclaredAgent, stored: Agent | undefined): AgentPlan {
  const before = stored ?? UNHEARD_OF
  return planOf(entry.slug, stored, {
    ...(before.kind !== 'remote' && !entry.builtin && !entry.endpoint && UNREGISTERED),
    ...(entry.builtin && builtinState(secrets, entry.builtin, stored)),
    ...(entry.endpoint && endpointState(secrets, entry.endpoint, stored)),
    ...entry.guards,
    // Disabling is an emergency stop, which a file that says nothing of it must not undo.
    enabled: entry.enabled ?? before.enabled,
    declared: true,
  })
}

/** An agent that left the file keeps its guards, since dropping them would let it do more than before. */
export function planUndeclared(stored: Agent): AgentPlan {
  return planOf(stored.slug, stored, {
    declared: false,
    ...(stored.kind !== 'remote' && { schedulable: false, startable: false, unschedulableReason: 'undeclared' }),
    ...(stored.kind === 'builtin' && { definition: omit(stored.definition as StoredDefinition, ['mcpServers']) }),
  })
}

export function isRemoved({ withdrawn, after }: AgentPlan): boolean {
  return withdrawn || !after.declared
}

function planOf(slug: string, stored: Agent | undefined, wanted: Partial<AgentState>): AgentPlan {
  const before = stored ?? UNHEARD_OF
  const after = { ...before, ...wanted }
  const [had, has] = [serversOf(before), serversOf(after)]
  const alteredServers = [...has]
    .filter(([name, sealed]) => had.has(name) && had.get(name) !== sealed)
    .map(([name]) => ({ field: serverKey(name), from: STORED, to: 'changed' }))
  const isReaddressed = before.kind === after.kind && before.sealedEndpoint !== after.sealedEndpoint
  const alteredAccess = isReaddressed ? [{ field: after.kind, from: STORED, to: 'changed' }] : []
  return {
    slug,
    stored,
    after,
    patch: pickBy(wanted, (value, column) => !isEqual(value, before[column])),
    fields: [...differingFields(agentFields(before), agentFields(after)), ...alteredServers, ...alteredAccess],
    withdrawn: before.schedulable && !after.schedulable,
    droppedServers: [...had.keys()].filter((name) => !has.has(name)),
  }
}

function builtinState(secrets: SecretBox, builtin: DeclaredBuiltin, stored: Agent | undefined): Partial<AgentState> {
  const { description, timeoutSeconds, mcpServers, ...rest } = builtin
  const sealed = serversOf(stored)
  const opened = openServers(secrets, stored)
  // Sealing gives another text each time, so a server that has not changed keeps the one that it has.
  const servers = mapValues(mcpServers ?? {}, (server, name) =>
    server === STORED || isEqual(server, opened.get(name))
      ? sealed.get(name)
      : sealDefinition(secrets, { ...rest, mcpServers: { server } }).mcpServers?.server,
  )
  return {
    ...NO_ENDPOINT,
    kind: 'builtin',
    description,
    timeoutSeconds,
    definition: { ...omitBy(rest, isNil), ...(Object.keys(servers).length > 0 && { mcpServers: servers }) },
    promptVersion: nextPromptVersion(stored ?? UNHEARD_OF, rest),
    schedulable: true,
    startable: true,
    unschedulableReason: null,
  }
}

function openServers(secrets: SecretBox, agent: Agent | undefined): Map<string, McpServer> {
  const servers = serversOf(agent).size > 0 && openDefinition(secrets, agent?.definition).mcpServers
  return new Map(Object.entries(servers || {}))
}

/** Each server's sealed text, by name. */
function serversOf(agent: Pick<Agent, 'definition'> | undefined): Map<string, string> {
  return new Map(Object.entries((agent?.definition as StoredDefinition | null | undefined)?.mcpServers ?? {}))
}
