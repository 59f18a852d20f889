import type { z } from 'zod'
import { audit } from '@/lib/audit/record'
import { type Actor, requireAdmin } from '@/lib/core/actor'
import { invalid, StudioError } from '@/lib/core/errors'
import type { Studio } from '@/lib/core/studio'
import { findAndLockAgent } from './find'
import type { AgentView, handOverAgentSchema } from './schemas'
import { viewAgent } from './view'

/** Studio keeps calling the address that it knows until the new key registers the agent. */
export async function handOverAgent(
  studio: Studio,
  actor: Actor,
  input: z.output<typeof handOverAgentSchema>,
): Promise<AgentView> {
  requireAdmin(actor)
  const { workspaceId } = actor
  const handed = await studio.db.$transaction(async (tx) => {
    const agent = await findAndLockAgent(tx, actor, input.name)
    if (agent.kind === 'builtin') throw new StudioError('conflict', 'protocol.builtinHasNoKey')
    const keyId = input.keyId ?? agent.refusedKeyId
    if (!keyId) throw new StudioError('conflict', 'protocol.noRefusedKey')
    const isAgentKey = await tx.apikey.count({ where: { id: keyId, workspaceId, configId: 'agent' } })
    if (!isAgentKey) throw invalid('keyId', 'protocol.unknownKey')
    if (keyId === agent.keyId) return agent

    await audit(tx, actor, studio.clock.now(), [
      {
        workspaceId,
        action: 'agent.handed_over',
        subjectId: agent.id,
        subjectName: agent.slug,
        details: { keyId: { from: agent.keyId, to: keyId } },
      },
    ])
    return tx.agent.update({
      where: { id: agent.id },
      data: { keyId, refusedKeyId: null, refusedAddress: null, refusedAt: null },
    })
  })
  return viewAgent(studio, actor, handed)
}
