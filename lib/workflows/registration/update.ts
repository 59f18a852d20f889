import { isEqual, mapValues, pick, pickBy, uniq } from 'es-toolkit'
import type { z } from 'zod'
import { type Actor, type Role, requireAdmin } from '@/lib/base/actor'
import { mergeEdit } from '@/lib/base/edit'
import { invalid, StudioError } from '@/lib/base/errors'
import { enforce } from '@/lib/base/refusal'
import type { JsonObject } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import { type Agent, Prisma, type Tx } from '@/lib/db/client'
import { lockMembers } from '@/lib/subjects/access/locks'
import { approvalOf } from '@/lib/subjects/agents/approval'
import { isEndpointKind } from '@/lib/subjects/agents/endpoint-schemas'
import { findAgent, findAndLockAgent } from '@/lib/subjects/agents/find'
import { COST_SETTINGS, LIMIT_NAMES } from '@/lib/subjects/agents/limits'
import { checkApproval, type Guarded, loadCatalog } from '@/lib/subjects/agents/references'
import { whyNotEditAgent } from '@/lib/subjects/agents/rules'
import type { AgentSettings, AgentView } from '@/lib/subjects/agents/schemas'
import { viewAgent } from '@/lib/subjects/agents/view'
import { audit } from '@/lib/subjects/audit/record'
import { onAgentsDisabled, onApprovalChanged } from '@/lib/subjects/schedules/agent-changes'
import { auditOfAgent, BUILTIN_FIELDS, builtinFieldsOf, writeBuiltin } from './builtin'
import { withdrawAtControllers } from './controllers'
import { type Access, checkAccess } from './endpoint-checks'
import { ENDPOINT_FIELDS, endpointFieldsOf, refuseOtherKinds, typedAccessOf, writeEndpoint } from './endpoints'
import type { AgentEdit, updateAgentSchema } from './schemas'

export async function updateAgent(
  studio: Studio,
  actor: Actor,
  { name, base, ...requested }: z.output<typeof updateAgentSchema>,
): Promise<AgentView> {
  requireAdmin(actor)
  const redefines = [...BUILTIN_FIELDS, ...ENDPOINT_FIELDS].some((field) => requested[field] !== undefined)
  const seen = await findAgent(studio.db, actor, name)
  if (redefines) enforce(whyNotEditAgent(actor, seen))
  refuseOtherKinds(seen.kind, requested)
  const access = await checkEditedAccess(studio, actor, seen, requested, base)
  const updated = await studio.db.$transaction(async (tx) => {
    if (redefines) await lockMembers(tx, actor.workspaceId)
    const stored = await findAndLockAgent(tx, actor, name)
    if (redefines) enforce(whyNotEditAgent(actor, stored))
    if (access && stored.sealedEndpoint !== seen.sealedEndpoint) throw movedMeanwhile()
    const now = studio.clock.now()
    const edit = mergeEdit(requested, base, fieldsOf(studio, stored))
    const define = () =>
      isEndpointKind(stored.kind)
        ? writeEndpoint(studio, tx, stored, { edit, access }, now)
        : writeBuiltin(tx, actor, stored, pick(edit, BUILTIN_FIELDS), now)
    const defined = redefines ? await define() : null
    const { agent, changes } = await writeSettings(studio, tx, defined?.agent ?? stored, edit, now)
    if (edit.approval || edit.toolServers !== undefined) await requireSoundApproval(tx, agent, stored)
    const details = { ...defined?.changes, ...changes }
    if (Object.keys(details).length > 0) await audit(tx, actor, now, [auditOfAgent(agent, 'updated', details)])
    return agent
  })
  // Higher limits may leave room for queued runs.
  studio.wake()
  if (access) await withdrawAtControllers(studio, actor.workspaceId)
  return viewAgent(studio, actor, updated)
}

async function checkEditedAccess(
  studio: Studio,
  actor: Actor,
  agent: Agent,
  requested: AgentEdit,
  base: AgentEdit | undefined,
): Promise<Access | null> {
  if (!isEndpointKind(agent.kind)) return null
  const stored = fieldsOf(studio, agent)
  const typed = typedAccessOf(mergeEdit(requested, base, stored))
  // New headers were typed for the address that their author saw.
  const [saw, current] = [typedAccessOf(base ?? {}), typedAccessOf(stored)]
  const isStale = (['url', 'origin'] as const).some((part) => saw[part] && saw[part] !== current[part])
  if (typed.headers && isStale) throw movedMeanwhile()
  return checkAccess(studio, actor, agent.kind, typed, agent)
}

function movedMeanwhile(): StudioError {
  return new StudioError('conflict', 'toolServers.errors.movedMeanwhile')
}

function fieldsOf({ secrets }: Studio, agent: Agent): AgentEdit {
  return { ...settingsOf(agent), ...builtinFieldsOf(agent), ...endpointFieldsOf(secrets, agent) }
}

function settingsOf(agent: Agent): AgentSettings {
  return {
    limits: pick(agent, LIMIT_NAMES),
    ...pick(agent, COST_SETTINGS),
    enabled: agent.enabled,
    permissions: { trigger: agent.triggerRoles as Role[] | null },
    approval: approvalOf(agent),
  }
}

/** Call it once both the definition and the settings are written, since each may be what mends the other. */
export async function requireSoundApproval(tx: Tx, agent: Agent, before?: Agent): Promise<void> {
  const catalog = await loadCatalog(tx, agent.workspaceId)
  const [problem] = checkApproval(agent as Guarded, catalog, before as Guarded | undefined)
  if (problem) throw invalid(problem.path.join('.'), problem.key, problem.values)
}

/** Stores the settings that are given and differ, and returns the changes. The agent must be locked. */
export async function writeSettings(
  studio: Studio,
  tx: Tx,
  before: Agent,
  { limits, maxCostPerRun, tokenPrice, enabled, permissions, approval }: AgentSettings,
  now: Date,
): Promise<{ agent: Agent; changes: JsonObject }> {
  // Tools that are named without the mode that holds them would run unseen.
  if (approval?.required?.length && !approval.mode && before.approvalMode !== 'selective') {
    throw invalid('approval.mode', 'approvals.settings.needsMode')
  }
  if (before.kind === 'builtin' && typeof tokenPrice === 'number')
    throw invalid('tokenPrice', 'errors.builtinTokenPrice')
  const wanted = {
    ...limits,
    maxCostPerRun,
    tokenPrice,
    enabled,
    triggerRoles: permissions?.trigger && uniq(permissions.trigger).sort(),
    approvalMode: approval?.mode,
    approvalRequired: approval?.required === undefined ? undefined : uniq(approval.required ?? []),
    approvalExpirySeconds: approval?.expirySeconds,
    approvalEscalateSeconds: approval?.escalateAfterSeconds,
  }
  const changed = pickBy(wanted, (value, column) => value !== undefined && !isEqual(value, before[column]))
  if (Object.keys(changed).length === 0) return { agent: before, changes: {} }

  const agent = await tx.agent.update({
    where: { id: before.id },
    data: { ...changed, triggerRoles: changed.triggerRoles === null ? Prisma.DbNull : changed.triggerRoles },
  })
  if (changed.enabled === false) await onAgentsDisabled(studio, tx, [agent.id], now)
  if (changed.approvalMode) await onApprovalChanged(tx, [agent.id], now)
  return { agent, changes: mapValues(changed, (to, column) => ({ from: before[column], to })) }
}
