import { pick } from 'es-toolkit'
import type { z } from 'zod'
import { type Actor, requireAdmin } from '@/lib/base/actor'
import { invalid } from '@/lib/base/errors'
import type { Commit, Created } from '@/lib/context/creation'
import type { Studio } from '@/lib/context/studio'
import { lockMembers } from '@/lib/subjects/access/locks'
import { openEndpoint } from '@/lib/subjects/agents/endpoint'
import { ENDPOINT_KINDS } from '@/lib/subjects/agents/endpoint-schemas'
import { agentSlugOf } from '@/lib/subjects/agents/slug'
import { viewAgent } from '@/lib/subjects/agents/view'
import { audit } from '@/lib/subjects/audit/record'
import { auditOfAgent, BUILTIN_FIELDS, insertBuiltin, writeBuiltin } from './builtin'
import { withdrawAtControllers } from './controllers'
import { checkAccess } from './endpoint-checks'
import { refuseOtherKinds, typedAccessOf, writeEndpoint } from './endpoints'
import type { CreatedAgent, createAgentSchema } from './schemas'
import { requireSoundApproval, writeSettings } from './update'

export async function createAgent(
  studio: Studio,
  actor: Actor,
  { name, displayName = name, ...request }: z.output<typeof createAgentSchema>,
  commit: Commit,
): Promise<CreatedAgent> {
  requireAdmin(actor)
  const kind = ENDPOINT_KINDS.find((each) => request[each]) ?? 'builtin'
  if (kind === 'builtin' && !request.systemPrompt) throw invalid('systemPrompt', 'endpoints.errors.noKind')
  refuseOtherKinds(kind, request)
  const access = kind === 'builtin' ? null : await checkAccess(studio, actor, kind, typedAccessOf(request))
  const created = await commit(async (tx) => {
    await lockMembers(tx, actor.workspaceId)
    const now = studio.clock.now()
    const empty = await insertBuiltin(tx, actor, { slug: agentSlugOf(name), kind, displayName }, now)
    const edit = { description: access?.card?.description, ...request }
    const defined = access
      ? await writeEndpoint(studio, tx, empty, { edit, access }, now)
      : await writeBuiltin(tx, actor, empty, pick({ ...request, displayName }, BUILTIN_FIELDS), now)
    const { agent, changes } = await writeSettings(studio, tx, defined.agent, request, now)
    await requireSoundApproval(tx, agent)
    await audit(tx, actor, now, [auditOfAgent(agent, 'created', { ...defined.changes, ...changes })])
    return { id: agent.id, secret: kind === 'http' ? openEndpoint(studio.secrets, agent).signingSecret : null }
  })
  if (access) await withdrawAtControllers(studio, actor.workspaceId)
  return getCreatedAgent(studio, actor, created)
}

export async function getCreatedAgent(studio: Studio, actor: Actor, { id, secret }: Created): Promise<CreatedAgent> {
  if (secret) requireAdmin(actor)
  const agent = await studio.db.agent.findFirstOrThrow({ where: { id, workspaceId: actor.workspaceId } })
  return { ...(await viewAgent(studio, actor, agent)), ...(secret && { secret }) }
}
