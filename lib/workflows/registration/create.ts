import { pick } from 'es-toolkit'
import type { z } from 'zod'
import { type Actor, requireAdmin } from '@/lib/base/actor'
import type { Commit, Created } from '@/lib/context/creation'
import type { Studio } from '@/lib/context/studio'
import { lockMembers } from '@/lib/subjects/access/locks'
import type { AgentView } from '@/lib/subjects/agents/schemas'
import { agentSlugOf } from '@/lib/subjects/agents/slug'
import { viewAgent } from '@/lib/subjects/agents/view'
import { audit } from '@/lib/subjects/audit/record'
import { auditOfAgent, BUILTIN_FIELDS, insertBuiltin, writeBuiltin } from './builtin'
import type { createAgentSchema } from './schemas'
import { requireSoundApproval, writeSettings } from './update'

export async function createAgent(
  studio: Studio,
  actor: Actor,
  { name, displayName = name, ...request }: z.output<typeof createAgentSchema>,
  commit: Commit,
): Promise<AgentView> {
  requireAdmin(actor)
  const created = await commit(async (tx) => {
    await lockMembers(tx, actor.workspaceId)
    const now = studio.clock.now()
    const empty = await insertBuiltin(tx, actor, { slug: agentSlugOf(name), displayName }, now)
    const defined = await writeBuiltin(tx, actor, empty, pick({ ...request, displayName }, BUILTIN_FIELDS), now)
    const { agent, changes } = await writeSettings(studio, tx, defined.agent, request, now)
    await requireSoundApproval(tx, agent)
    await audit(tx, actor, now, [auditOfAgent(agent, 'created', { ...defined.changes, ...changes })])
    return agent
  })
  return viewAgent(studio, actor, created)
}

export async function getCreatedAgent(studio: Studio, actor: Actor, { id }: Created): Promise<AgentView> {
  const agent = await studio.db.agent.findFirstOrThrow({ where: { id, workspaceId: actor.workspaceId } })
  return viewAgent(studio, actor, agent)
}
