import { type Actor, requireAdmin } from '@/lib/base/actor'
import { enforce } from '@/lib/base/refusal'
import type { Studio } from '@/lib/context/studio'
import { lockMembers } from '@/lib/subjects/access/locks'
import type { StoredDefinition } from '@/lib/subjects/agents/builtin-definition'
import { openEndpoint, standingOf } from '@/lib/subjects/agents/endpoint'
import { findAgent, findAndLockAgent } from '@/lib/subjects/agents/find'
import { whyNotEditAgent } from '@/lib/subjects/agents/rules'
import type { AgentView } from '@/lib/subjects/agents/schemas'
import { viewAgent } from '@/lib/subjects/agents/view'
import { audit } from '@/lib/subjects/audit/record'
import { onAgentsSchedulable, onAgentsWithdrawn } from '@/lib/subjects/schedules/agent-changes'
import { auditOfAgent, OPTED_IN, requireReferences } from './builtin'
import { refuseController } from './controllers'

/** Withdraws an agent that an admin added, which pauses its schedules and deletes nothing. */
export async function retireAgent(studio: Studio, actor: Actor, { name }: { name: string }): Promise<AgentView> {
  requireAdmin(actor)
  const retired = await studio.db.$transaction(async (tx) => {
    const before = await findAndLockAgent(tx, actor, name)
    enforce(whyNotEditAgent(actor, before))
    if (!before.startable) return before
    const now = studio.clock.now()
    const agent = await tx.agent.update({
      where: { id: before.id },
      data: { schedulable: false, startable: false, unschedulableReason: 'retired', capabilityChangedAt: now },
    })
    await audit(tx, actor, now, [auditOfAgent(agent, 'retired')])
    await onAgentsWithdrawn(studio, tx, [agent.id], now)
    return agent
  })
  studio.wake()
  return viewAgent(studio, actor, retired)
}

/** Brings back an agent that was retired, or that left studio.yaml. Its schedules wait for an owner to resume them. */
export async function restoreAgent(studio: Studio, actor: Actor, { name }: { name: string }): Promise<AgentView> {
  requireAdmin(actor)
  const seen = await findAgent(studio.db, actor, name)
  if (seen.sealedEndpoint) {
    const addresses = [openEndpoint(studio.secrets, seen).url, ...(seen.kind === 'a2a' ? [seen.address ?? ''] : [])]
    await refuseController(studio.db, actor.workspaceId, addresses, 'name')
  }
  const restored = await studio.db.$transaction(async (tx) => {
    await lockMembers(tx, actor.workspaceId)
    const before = await findAndLockAgent(tx, actor, name)
    enforce(whyNotEditAgent(actor, before))
    if (before.startable) return before
    // Its provider or its tool servers may have been removed while nothing could start it.
    const back =
      before.kind === 'builtin'
        ? { ...OPTED_IN, definition: await requireReferences(tx, actor, before.definition as StoredDefinition, null) }
        : standingOf(before.scheduledStart)
    const now = studio.clock.now()
    const agent = await tx.agent.update({
      where: { id: before.id },
      data: { ...back, capabilityChangedAt: now },
    })
    await audit(tx, actor, now, [auditOfAgent(agent, 'restored')])
    if (agent.schedulable) await onAgentsSchedulable(studio, tx, [agent.id], now)
    return agent
  })
  studio.wake()
  return viewAgent(studio, actor, restored)
}
