import type { Actor } from '@/lib/base/actor'
import { invalid } from '@/lib/base/errors'
import type { Tx } from '@/lib/db/client'
import type { Timing } from '@/lib/timing/timing'
import { visibleTo } from './find'
import { leadsTo, lockChains } from './upstream-sql'

/** Refuses a schedule to follow that the actor cannot read, that has ended, or that leads back to the follower. */
export async function requireUpstream(tx: Tx, actor: Actor, upstreamId: string, followerId?: string): Promise<void> {
  const upstream = await tx.schedule.findFirst({
    where: { ...visibleTo(actor), id: upstreamId },
    select: { state: true },
  })
  if (!upstream) throw invalid('after', 'timing.refusal.unknownUpstream')
  if (upstream.state === 'ended') throw invalid('after', 'timing.refusal.endedUpstream')
  // Nothing follows a new schedule yet, so only an edit can close a cycle.
  if (!followerId) return
  await lockChains(tx, actor.workspaceId)
  if (await leadsTo(tx, upstreamId, followerId)) throw invalid('after', 'timing.refusal.cycle')
}

/** By id, the names of the schedules that these follow, where the actor may read them. */
export async function loadUpstreamNames(tx: Tx, actor: Actor, timings: Timing[]): Promise<Map<string, string>> {
  const ids = timings.flatMap(({ after }) => after ?? [])
  if (ids.length === 0) return new Map()
  const where = { ...visibleTo(actor), id: { in: ids } }
  const upstreams = await tx.schedule.findMany({ where, select: { id: true, name: true } })
  return new Map(upstreams.map(({ id, name }) => [id, name]))
}
