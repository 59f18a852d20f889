import { isEqual, mapValues, pickBy, uniq } from 'es-toolkit'
import type { z } from 'zod'
import { type Author, audit } from '@/lib/audit/record'
import { type Actor, requireAdmin } from '@/lib/core/actor'
import type { Studio } from '@/lib/core/studio'
import { type Agent, Prisma, type Tx } from '@/lib/db/client'
import { onAgentsDisabled } from '@/lib/schedules/agent-changes'
import { findAndLockAgent } from './find'
import type { AgentSettings, AgentView, updateAgentSchema } from './schemas'
import { viewAgent } from './view'

export async function updateAgent(
  studio: Studio,
  actor: Actor,
  { name, ...settings }: z.output<typeof updateAgentSchema>,
): Promise<AgentView> {
  requireAdmin(actor)
  const agent = await studio.db.$transaction(async (tx) =>
    changeAgentSettings(tx, actor, await findAndLockAgent(tx, actor, name), settings, studio.clock.now()),
  )
  // Higher limits may leave room for queued runs.
  studio.nudge()
  return viewAgent(studio, actor, agent)
}

/** Changes and audits the settings that are given and differ. The agent must be locked. */
export async function changeAgentSettings(
  tx: Tx,
  author: Author,
  agent: Agent,
  { limits, enabled, permissions, approval }: AgentSettings,
  now: Date,
): Promise<Agent> {
  const wanted = {
    ...limits,
    enabled,
    triggerRoles: permissions?.trigger && uniq(permissions.trigger).sort(),
    approvalMode: approval?.mode,
    approvalExpirySeconds: approval?.expirySeconds,
  }
  const changed = pickBy(wanted, (value, column) => value !== undefined && !isEqual(value, agent[column]))
  if (Object.keys(changed).length === 0) return agent

  const updated = await tx.agent.update({
    where: { id: agent.id },
    data: { ...changed, triggerRoles: changed.triggerRoles === null ? Prisma.DbNull : changed.triggerRoles },
  })
  if (changed.enabled === false) await onAgentsDisabled(tx, [agent.id], now)
  await audit(tx, author, now, [
    {
      workspaceId: agent.workspaceId,
      action: 'agent.updated',
      subjectId: agent.id,
      subjectName: agent.slug,
      details: mapValues(changed, (to, column) => ({ from: agent[column], to })),
    },
  ])
  return updated
}
