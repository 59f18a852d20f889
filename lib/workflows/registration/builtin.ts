import { isEqual, isNil, isUndefined, omitBy, pick } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import { invalid, StudioError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/schemas'
import type { Agent, Prisma, Tx } from '@/lib/db/client'
import { DEFAULT_TIMEOUT_SECONDS } from '@/lib/protocol/job'
import { OPEN_FIELDS, type StoredDefinition } from '@/lib/subjects/agents/builtin-definition'
import { nextPromptVersion, recordPromptVersions } from '@/lib/subjects/agents/prompt-versions'
import { checkReferences, loadCatalog } from '@/lib/subjects/agents/references'
import { agentSlugOf } from '@/lib/subjects/agents/slug'
import type { AuditVerb, Change } from '@/lib/subjects/audit/record'
import { type BuiltinFields, builtinFieldsSchema } from './schemas'

// How the dashboard and the API write a built-in agent. Lock the members first, so that no provider or tool server can
// be removed meanwhile, and then the agent.

export const BUILTIN_FIELDS = builtinFieldsSchema.keyof().options

export const OPTED_IN = { schedulable: true, startable: true, unschedulableReason: null } as const

/** Every field, with null where the default applies. */
export function builtinFieldsOf(agent: Agent): Partial<BuiltinFields> {
  const definition = (agent.definition ?? {}) as Partial<StoredDefinition>
  return {
    ...Object.fromEntries(OPEN_FIELDS.map((field) => [field, definition[field] ?? null])),
    ...pick(agent, ['displayName', 'description', 'timeoutSeconds']),
    toolServers: definition.toolServers ?? [],
  }
}

function nameTaken(slug: string): StudioError {
  return new StudioError('conflict', 'agents.errors.nameTaken', { field: 'name', values: { slug } })
}

/** The slug for this name, which no agent has yet. */
export async function requireFreeSlug(tx: Tx, { workspaceId }: Actor, name: string): Promise<string> {
  const slug = agentSlugOf(name)
  if ((await tx.agent.count({ where: { workspaceId, slug } })) > 0) throw nameTaken(slug)
  return slug
}

/** Makes the row of an agent, built-in unless the columns say otherwise, for its fields to be written. */
export async function insertBuiltin(
  tx: Tx,
  { workspaceId }: Actor,
  columns: Pick<Agent, 'slug'> & Partial<Prisma.AgentCreateManyInput>,
  now: Date,
): Promise<Agent> {
  const stamps = { createdAt: now, capabilityChangedAt: now }
  const [agent] = await tx.agent.createManyAndReturn({
    data: { workspaceId, kind: 'builtin', displayName: columns.slug, ...stamps, ...OPTED_IN, ...columns },
    skipDuplicates: true,
  })
  if (!agent) throw nameTaken(columns.slug)
  return agent
}

/** Stores the fields that are given, and a new prompt as the next version. Returns the changes, for the audit log. */
export async function writeBuiltin(
  tx: Tx,
  actor: Actor,
  before: Agent,
  given: Partial<BuiltinFields>,
  now: Date,
): Promise<{ agent: Agent; changes: JsonObject }> {
  const had = builtinFieldsOf(before)
  const fields = { ...had, ...omitBy(given, isUndefined) }
  const wanted = omitBy(pick(fields, OPEN_FIELDS), isNil) as StoredDefinition
  if (wanted.toolServers?.length === 0) delete wanted.toolServers
  const definition = await requireReferences(tx, actor, wanted, before.definition as StoredDefinition | null)
  const version = nextPromptVersion(before, definition)
  const agent = await tx.agent.update({
    where: { id: before.id },
    data: {
      ...pick(fields, ['displayName', 'description']),
      timeoutSeconds: fields.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS,
      definition,
      promptVersion: version,
    },
  })
  const has = builtinFieldsOf(agent)
  const changes: JsonObject = {}
  for (const field of BUILTIN_FIELDS) {
    if (field !== 'systemPrompt' && !isEqual(had[field], has[field]))
      changes[field] = { from: had[field], to: has[field] }
  }
  if (version && version !== before.promptVersion) {
    await recordPromptVersions(tx, actor, now, [{ agentId: agent.id, version, systemPrompt: definition.systemPrompt }])
    // Prompts may be large or private, so the log gives only their numbers.
    changes.promptVersion = { from: before.promptVersion, to: version }
  }
  return { agent, changes }
}

/** Refuses the first provider, tool server or tool that the workspace does not have. */
export async function requireReferences(
  tx: Tx,
  { workspaceId }: Actor,
  wanted: StoredDefinition,
  stored: StoredDefinition | null,
): Promise<StoredDefinition> {
  const { definition, problems } = checkReferences(wanted, await loadCatalog(tx, workspaceId), stored ?? undefined)
  const [problem] = problems
  if (problem) throw invalid(problem.path.join('.'), problem.key, problem.values)
  return definition
}

export function auditOfAgent(agent: Agent, verb: AuditVerb<'agent'>, details?: JsonObject): Change {
  const { workspaceId, id: subjectId, slug: subjectName } = agent
  return { workspaceId, action: `agent.${verb}`, subjectId, subjectName, details }
}
