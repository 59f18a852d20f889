import type { z } from 'zod'
import { type Actor, requireAdmin } from '@/lib/base/actor'
import { invalid, StudioError } from '@/lib/base/errors'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { findAgent } from '@/lib/subjects/agents/find'
import { lockAgents } from '@/lib/subjects/agents/lock'
import type { AgentView, handOverAgentSchema } from '@/lib/subjects/agents/schemas'
import { viewAgent } from '@/lib/subjects/agents/view'
import { audit, type Change } from '@/lib/subjects/audit/record'

/**
 * Gives the agent's whole controller to another key, since a registration is accepted whole or not at all. Studio keeps
 * calling the address that it knows until the new key registers.
 */
export async function handOverAgent(
  studio: Studio,
  actor: Actor,
  input: z.output<typeof handOverAgentSchema>,
): Promise<AgentView> {
  requireAdmin(actor)
  const { workspaceId } = actor
  const handed = await studio.db.$transaction(async (tx) => {
    const ids = await lockController(tx, actor, input.name)
    const agent = await findAgent(tx, actor, input.name)
    if (agent.kind !== 'remote') throw new StudioError('conflict', 'protocol.builtinHasNoKey')
    const keyId = input.keyId ?? agent.refusedKeyId
    if (!keyId) throw new StudioError('conflict', 'protocol.noRefusedKey')
    const isAgentKey = await tx.apikey.count({ where: { id: keyId, workspaceId, configId: 'agent' } })
    if (!isAgentKey) throw invalid('keyId', 'protocol.unknownKey')

    const where = {
      id: { in: ids },
      registrationId: agent.registrationId,
      OR: [{ keyId: null }, { keyId: { not: keyId } }],
    }
    const moved = await tx.agent.findMany({ where, select: { id: true, slug: true, keyId: true } })
    await tx.agent.updateMany({ where, data: { keyId, refusedKeyId: null, refusedAddress: null, refusedAt: null } })
    const changes = moved.map(
      (each): Change => ({
        workspaceId,
        action: 'agent.handed_over',
        subjectId: each.id,
        subjectName: each.slug,
        details: { keyId: { from: each.keyId, to: keyId } },
      }),
    )
    await audit(tx, actor, studio.clock.now(), changes)
    return findAgent(tx, actor, input.name)
  })
  return viewAgent(studio, actor, handed)
}

/** A controller's agents are those that registered together. An address would not tell, as many announce 0.0.0.0. */
async function lockController(tx: Tx, actor: Actor, slug: string): Promise<string[]> {
  const { id, workspaceId, registrationId } = await findAgent(tx, actor, slug)
  const where = registrationId ? { workspaceId, registrationId } : { id }
  const ids = (await tx.agent.findMany({ where, select: { id: true } })).map((agent) => agent.id)
  await lockAgents(tx, ids)
  return ids
}
