import { compact, isEqual, isNil, mapValues, omit, omitBy, pick, union } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'
import type { Agent } from '@/lib/db/client'
import { DEFAULT_TIMEOUT_SECONDS } from '@/lib/protocol/job'
import { requiredTools } from '@/lib/subjects/agents/approval'
import { OPEN_FIELDS, promptSchema, type StoredDefinition } from '@/lib/subjects/agents/builtin-definition'
import { URL_FIELDS } from '@/lib/subjects/agents/endpoint'
import { isEndpointKind } from '@/lib/subjects/agents/endpoint-schemas'
import { DEFAULT_POLICIES } from '@/lib/subjects/schedules/policies'
import type { Terms } from '@/lib/subjects/schedules/store'
import type { Guards } from './declared'
import { STORED } from './file-schema'
import type { ChangeView } from './schemas'

// Stored data in the file's own words, for an export and for a difference. Keys are dotted, and defaults left out.

export type AgentColumns = Pick<
  Agent,
  | keyof Guards
  | 'kind'
  | 'description'
  | 'timeoutSeconds'
  | 'enabled'
  | 'definition'
  | 'address'
  | 'scheduledStart'
  | 'honoursKey'
>

export const POLICY_NAMES = Object.keys(omit(DEFAULT_POLICIES, ['calendarIds'])) as (keyof typeof DEFAULT_POLICIES)[]

export function agentFields(agent: AgentColumns): JsonObject {
  return omitBy(
    {
      ...(agent.kind === 'builtin' && builtinFields(agent)),
      ...endpointFields(agent),
      enabled: agent.enabled ? null : false,
      'limits.maxActionsPerMinute': agent.maxActionsPerMinute,
      'limits.maxTokensPerDay': agent.maxTokensPerDay,
      'limits.maxConcurrentTasks': agent.maxConcurrentTasks,
      maxCostPerRun: agent.maxCostPerRun,
      tokenPrice: agent.tokenPrice,
      'permissions.trigger': agent.triggerRoles,
      'approval.mode': agent.approvalMode === 'none' ? null : agent.approvalMode,
      'approval.required': requiredTools(agent).length > 0 ? agent.approvalRequired : null,
      'approval.expirySeconds': agent.approvalExpirySeconds,
      'approval.escalateAfterSeconds': agent.approvalEscalateSeconds,
    },
    isNil,
  )
}

function endpointFields({ kind, description, timeoutSeconds, ...agent }: AgentColumns): JsonObject {
  if (!isEndpointKind(kind)) return {}
  return {
    description: description || null,
    scheduledStart: agent.scheduledStart,
    [`${kind}.${URL_FIELDS[kind]}`]: STORED,
    [`${kind}.headers`]: STORED,
    'a2a.origin': kind === 'a2a' ? agent.address : null,
    'http.honoursKey': agent.honoursKey || null,
    timeoutSeconds: timeoutSeconds === DEFAULT_TIMEOUT_SECONDS ? null : timeoutSeconds,
  }
}

function builtinFields({ description, timeoutSeconds, definition }: AgentColumns): JsonObject {
  const { mcpServers, ...rest } = definition as StoredDefinition
  return {
    description: description || null,
    ...pick(rest, OPEN_FIELDS),
    mcpServers: mcpServers && mapValues(mcpServers, () => STORED),
    timeoutSeconds: timeoutSeconds === DEFAULT_TIMEOUT_SECONDS ? null : timeoutSeconds,
  }
}

/** `names` holds those of the calendars and of the schedules that are followed, by id. */
export function scheduleFields(terms: Omit<Terms, 'missionId'>, names: Map<string, string>): JsonObject {
  const { cron, every, at, after, timezone } = terms
  const policies = omitBy(pick(terms, POLICY_NAMES), (value, name) => value === DEFAULT_POLICIES[name])
  const calendars = compact(terms.calendarIds.map((id) => names.get(id)))
  return {
    ...omitBy({ cron, every, at: at?.toISOString(), after: after && names.get(after), timezone }, isNil),
    ...inputFields(terms.input),
    ...mapValues(policies, (value) => (value instanceof Date ? value.toISOString() : value)),
    ...(calendars.length > 0 && { calendars }),
  }
}

/** The short form is trimmed when it is read, so it is used only where that loses nothing. */
function inputFields(input: JsonObject): JsonObject {
  const taskPrompt = promptSchema.safeParse(input.taskPrompt).data
  if (taskPrompt && isEqual(input, { taskPrompt })) return { taskPrompt }
  return Object.keys(input).length > 0 ? { input } : {}
}

export function differingFields(before: JsonObject, after: JsonObject): ChangeView['fields'] {
  return union(Object.keys(after), Object.keys(before))
    .filter((field) => !isEqual(before[field], after[field]))
    .map((field) => ({ field, from: before[field] ?? null, to: after[field] ?? null }))
}
