import { type Actor, requireAdmin } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import { DAY, later } from '@/lib/base/time'
import type { Commit, Created } from '@/lib/context/creation'
import type { Studio } from '@/lib/context/studio'
import { newSigningSecret, openEndpoint, sealEndpoint } from '@/lib/subjects/agents/endpoint'
import { findAndLockAgent } from '@/lib/subjects/agents/find'
import { audit } from '@/lib/subjects/audit/record'
import { auditOfAgent } from './builtin'

/** Starts carry a signature by each secret for this long, so that none is refused while the endpoint changes over. */
const OVERLAP_MS = DAY

/** It also serves an agent of studio.yaml, since a file has nowhere to show the first secret. */
export async function renewSigningSecret(
  { clock, secrets }: Studio,
  actor: Actor,
  { name }: { name: string },
  commit: Commit,
): Promise<{ secret: string }> {
  requireAdmin(actor)
  const secret = newSigningSecret()
  await commit(async (tx) => {
    const agent = await findAndLockAgent(tx, actor, name)
    if (agent.kind !== 'http') throw new StudioError('conflict', 'endpoints.errors.notSigned')
    const now = clock.now()
    const endpoint = openEndpoint(secrets, agent)
    const previous = { signingSecret: endpoint.signingSecret, until: later(now, OVERLAP_MS).toISOString() }
    const sealedEndpoint = sealEndpoint(secrets, { ...endpoint, signingSecret: secret, previous })
    await tx.agent.update({ where: { id: agent.id }, data: { sealedEndpoint } })
    await audit(tx, actor, now, [auditOfAgent(agent, 'updated', { signingSecretRenewed: true })])
    return { id: agent.id, secret }
  })
  return { secret }
}

export async function getRenewedSecret(_: Studio, actor: Actor, { secret }: Created): Promise<{ secret: string }> {
  requireAdmin(actor)
  return { secret: secret ?? '' }
}
