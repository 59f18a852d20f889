import { compact, uniq, uniqBy } from 'es-toolkit'
import { invalid } from '@/lib/base/errors'
import type { Studio } from '@/lib/context/studio'
import type { Agent, Tx } from '@/lib/db/client'
import { createAddressMatcher } from '@/lib/net/same-server'
import { openEndpoint } from '@/lib/subjects/agents/endpoint'
import { ENDPOINT_KINDS } from '@/lib/subjects/agents/endpoint-schemas'
import { lockAgents } from '@/lib/subjects/agents/lock'
import { audit, ENGINE } from '@/lib/subjects/audit/record'
import { liveKeyIds } from '@/lib/subjects/auth/keys'
import { onAgentsWithdrawn } from '@/lib/subjects/schedules/agent-changes'
import { auditOfAgent } from './builtin'

// Only a Supervaizer agent's own registration can opt it in, so no A2A or HTTP agent may lead to its controller. Names
// are looked up here, so only `withdrawFound` may be called in a transaction.

/** Gives the slug of a Supervaizer agent whose controller is at one of these addresses. */
type FindController = (addresses: (string | null)[]) => Promise<string | undefined>

/** An A2A or HTTP agent, with the slug of the Supervaizer agent that it leads to. */
export type AtController = Pick<Agent, 'id' | 'sealedEndpoint' | 'slug'>

/** A controller whose key has been revoked is gone, and its address is free for another use. */
export async function loadControllers(tx: Tx, workspaceId: string): Promise<FindController> {
  const groups = await tx.agent.groupBy({
    by: ['keyId', 'address', 'controllerUrl'],
    where: { workspaceId, kind: 'remote', keyId: { not: null } },
    _min: { slug: true },
  })
  const live = await liveKeyIds(tx, uniq(compact(groups.map(({ keyId }) => keyId))))
  return finderOf(
    groups.filter(({ keyId }) => live.has(keyId ?? '')).map((group) => ({ ...group, slug: group._min.slug ?? '' })),
  )
}

export function finderOf(hosted: Pick<Agent, 'slug' | 'address' | 'controllerUrl'>[]): FindController {
  const all = hosted.flatMap(({ address, controllerUrl, slug }) =>
    compact([address, controllerUrl]).map((base) => ({ base: new URL(base), slug })),
  )
  const bases = uniqBy(all, ({ base }) => base.href)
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

/** The A2A and HTTP agents in service that lead to a controller which `load` knows. */
export async function findAtControllers(
  { db, secrets }: Studio,
  workspaceId: string,
  load: () => FindController | Promise<FindController>,
): Promise<AtController[]> {
  const agents = await db.agent.findMany({
    where: { workspaceId, kind: { in: [...ENDPOINT_KINDS] }, startable: true },
    select: { id: true, kind: true, address: true, sealedEndpoint: true },
  })
  if (agents.length === 0) return []
  const findController = await load()
  const checks = agents.map(async ({ id, kind, address, sealedEndpoint }) => {
    const { url } = openEndpoint(secrets, { sealedEndpoint })
    const slug = await findController([url, kind === 'a2a' ? address : null])
    return slug ? { id, sealedEndpoint, slug } : null
  })
  return compact(await Promise.all(checks))
}

/** The agents must be locked. One whose address has changed since it was found is left alone. */
export async function withdrawFound(studio: Studio, tx: Tx, found: AtController[], now: Date): Promise<void> {
  for (const { id, sealedEndpoint, slug } of found) {
    const refused = { unschedulableReason: 'supervaizer', unschedulableDetail: slug }
    const [agent] = await tx.agent.updateManyAndReturn({
      where: { id, sealedEndpoint, startable: true },
      data: { schedulable: false, startable: false, capabilityChangedAt: now, ...refused },
    })
    if (!agent) continue
    await audit(tx, ENGINE, now, [auditOfAgent(agent, 'withdrawn', { reason: 'supervaizer' })])
    await onAgentsWithdrawn(studio, tx, [id], now)
  }
}

/** Call it after a change on either side: of two that are made at once, neither has seen the other. */
export async function withdrawAtControllers(studio: Studio, workspaceId: string): Promise<void> {
  const { db, clock } = studio
  const found = await findAtControllers(studio, workspaceId, () => loadControllers(db, workspaceId))
  if (found.length === 0) return
  await db.$transaction(async (tx) => {
    await lockAgents(
      tx,
      found.map(({ id }) => id),
    )
    await withdrawFound(studio, tx, found, clock.now())
  })
  studio.wake()
}
