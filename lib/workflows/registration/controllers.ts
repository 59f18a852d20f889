import { compact, uniq } from 'es-toolkit'
import { invalid } from '@/lib/base/errors'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { createAddressMatcher } from '@/lib/net/same-server'
import { openEndpoint } from '@/lib/subjects/agents/endpoint'
import { ENDPOINT_KINDS } from '@/lib/subjects/agents/endpoint-schemas'
import { lockAgents } from '@/lib/subjects/agents/lock'
import { audit, ENGINE } from '@/lib/subjects/audit/record'
import { liveKeyIds } from '@/lib/subjects/auth/keys'
import { onAgentsWithdrawn } from '@/lib/subjects/schedules/agent-changes'
import { auditOfAgent } from './builtin'

// Only a Supervaizer agent's own registration can opt it in, so no A2A or HTTP agent may lead to its controller. Names
// are looked up here, so call none of this in a transaction.

/** Gives the slug of a Supervaizer agent whose controller is at one of these addresses. */
type FindController = (addresses: (string | null)[]) => Promise<string | undefined>

/** A controller whose key has been revoked is gone, and its address is free for another use. */
export async function loadControllers(tx: Tx, workspaceId: string): Promise<FindController> {
  const groups = await tx.agent.groupBy({
    by: ['keyId', 'address', 'controllerUrl'],
    where: { workspaceId, kind: 'remote', keyId: { not: null } },
    _min: { slug: true },
  })
  const live = await liveKeyIds(tx, uniq(compact(groups.map(({ keyId }) => keyId))))
  const bases = groups
    .filter(({ keyId }) => live.has(keyId ?? ''))
    .flatMap(({ address, controllerUrl, _min }) =>
      compact([address, controllerUrl]).map((base) => ({ base: new URL(base), slug: _min.slug ?? '' })),
    )
  const isUnder = createAddressMatcher()
  return async (addresses) => {
    const urls = compact(addresses).map((address) => new URL(address))
    const found = bases.flatMap(({ base, slug }) => urls.map(async (url) => (await isUnder(url, base)) && slug))
    return compact(await Promise.all(found))[0]
  }
}

export async function refuseController(tx: Tx, workspaceId: string, addresses: string[], field: string): Promise<void> {
  const slug = await (await loadControllers(tx, workspaceId))(addresses)
  if (slug) throw invalid(field, 'endpoints.errors.controller', { slug })
}

/** Withdraws the agents that lead to a controller. Call it after a change on either side, since each may come first. */
export async function withdrawAtControllers(studio: Studio, workspaceId: string): Promise<void> {
  const { db, secrets, clock } = studio
  const agents = await db.agent.findMany({
    where: { workspaceId, kind: { in: [...ENDPOINT_KINDS] }, startable: true },
    select: { id: true, kind: true, address: true, sealedEndpoint: true },
  })
  if (agents.length === 0) return
  const findController = await loadControllers(db, workspaceId)
  const checks = agents.map(async ({ id, kind, address, sealedEndpoint }) => {
    const { url } = openEndpoint(secrets, { sealedEndpoint })
    const slug = await findController([url, kind === 'a2a' ? address : null])
    return slug ? { id, sealedEndpoint, slug } : null
  })
  for (const { id, sealedEndpoint, slug } of compact(await Promise.all(checks))) {
    await db.$transaction(async (tx) => {
      await lockAgents(tx, [id])
      const now = clock.now()
      const refused = { unschedulableReason: 'supervaizer', unschedulableDetail: slug }
      const [agent] = await tx.agent.updateManyAndReturn({
        where: { id, sealedEndpoint, startable: true },
        data: { schedulable: false, startable: false, capabilityChangedAt: now, ...refused },
      })
      if (!agent) return
      await audit(tx, ENGINE, now, [auditOfAgent(agent, 'withdrawn', { reason: 'supervaizer' })])
      await onAgentsWithdrawn(studio, tx, [id], now)
    })
    studio.wake()
  }
}
