import { isEqual, mapValues, pick, pickBy, uniq } from 'es-toolkit'
import type { z } from 'zod'
import { type Actor, type Role, requireAdmin } from '@/lib/base/actor'
import { mergeEdit } from '@/lib/base/edit'
import { enforce } from '@/lib/base/refusal'
import type { JsonObject } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import { type Agent, Prisma, type Tx } from '@/lib/db/client'
import { lockMembers } from '@/lib/subjects/access/locks'
import { approvalOf } from '@/lib/subjects/agents/approval'
import { findAndLockAgent } from '@/lib/subjects/agents/find'
import { LIMIT_NAMES } from '@/lib/subjects/agents/limits'
import { whyNotEditAgent } from '@/lib/subjects/agents/rules'
import type { AgentSettings, AgentView } from '@/lib/subjects/agents/schemas'
import { viewAgent } from '@/lib/subjects/agents/view'
import { audit } from '@/lib/subjects/audit/record'
import { onAgentsDisabled } from '@/lib/subjects/schedules/agent-changes'
import { auditOfAgent, BUILTIN_FIELDS, builtinFieldsOf, writeBuiltin } from './builtin'
import type { updateAgentSchema } from './schemas'

export async function updateAgent(
  studio: Studio,
  actor: Actor,
  { name, base, ...requested }: z.output<typeof updateAgentSchema>,
): Promise<AgentView> {
  requireAdmin(actor)
  const redefines = BUILTIN_FIELDS.some((field) => requested[field] !== undefined)
  const updated = await studio.db.$transaction(async (tx) => {
    if (redefines) await lockMembers(tx, actor.workspaceId)
    const stored = await findAndLockAgent(tx, actor, name)
    if (redefines) enforce(whyNotEditAgent(actor, stored))
    const now = studio.clock.now()
    const edit = mergeEdit(requested, base, { ...settingsOf(stored), ...builtinFieldsOf(stored) })
    const defined = redefines ? await writeBuiltin(tx, actor, stored, pick(edit, BUILTIN_FIELDS), now) : null
    const { agent, changes } = await writeSettings(studio, tx, defined?.agent ?? stored, edit, now)
    const details = { ...defined?.changes, ...changes }
    if (Object.keys(details).length > 0) await audit(tx, actor, now, [auditOfAgent(agent, 'updated', details)])
    return agent
  })
  // Higher limits may leave room for queued runs.
  studio.wake()
  return viewAgent(studio, actor, updated)
}

function settingsOf(agent: Agent): AgentSettings {
  return {
    limits: pick(agent, LIMIT_NAMES),
    enabled: agent.enabled,
    permissions: { trigger: agent.triggerRoles as Role[] | null },
    approval: approvalOf(agent),
  }
}

/** Stores the settings that are given and differ, and returns the changes. The agent must be locked. */
export async function writeSettings(
  studio: Studio,
  tx: Tx,
  before: Agent,
  { limits, enabled, permissions, approval }: AgentSettings,
  now: Date,
): Promise<{ agent: Agent; changes: JsonObject }> {
  const wanted = {
    ...limits,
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
  return { agent, changes: mapValues(changed, (to, column) => ({ from: before[column], to })) }
}
