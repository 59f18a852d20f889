import { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { containing, type Page, readCursor, toPage } from '@/lib/base/paging'
import { instantSchema } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import type { Prisma } from '@/lib/db/client'
import { findAgent } from '@/lib/subjects/agents/find'
import { NOT_A_DRAFT } from '@/lib/subjects/agents/rules'
import type {
  AgentView,
  listAgentsSchema,
  listRegistrationsSchema,
  RegistrationView,
} from '@/lib/subjects/agents/schemas'
import { BULKY, viewAgent, viewAgents } from '@/lib/subjects/agents/view'
import { whereNeeding } from '@/lib/workflows/history/agent-needs'

export async function listAgents(
  studio: Studio,
  actor: Actor,
  { schedulable, startable, refused, need, search, limit, cursor }: z.output<typeof listAgentsSchema>,
): Promise<Page<AgentView>> {
  const rows = await studio.db.agent.findMany({
    where: {
      workspaceId: actor.workspaceId,
      slug: { gt: readCursor(cursor, z.string()) },
      ...NOT_A_DRAFT,
      schedulable,
      startable,
      ...(refused && (await whereRefused(studio, actor))),
      ...(need && (await whereNeeding(studio, actor, need))),
      ...(search && { OR: [{ slug: containing(search) }, { displayName: containing(search) }] }),
    },
    omit: BULKY,
    orderBy: { slug: 'asc' },
    take: limit + 1,
  })
  const { items, nextCursor } = toPage(rows, limit, ({ slug }) => slug)
  return { items: await viewAgents(studio, actor, items), nextCursor }
}

/** An agent keeps the id of a refused key that has since been revoked, or become its own. */
async function whereRefused({ db }: Studio, { workspaceId }: Actor): Promise<Prisma.AgentWhereInput> {
  const groups = await db.agent.groupBy({ by: ['refusedKeyId'], where: { workspaceId, refusedKeyId: { not: null } } })
  const ids = groups.flatMap(({ refusedKeyId }) => refusedKeyId ?? [])
  const keys = await db.apikey.findMany({ where: { workspaceId, id: { in: ids } }, select: { id: true } })
  return { refusedKeyId: { in: keys.map(({ id }) => id) }, NOT: { refusedKeyId: { equals: db.agent.fields.keyId } } }
}

export async function getAgent(studio: Studio, actor: Actor, { name }: { name: string }): Promise<AgentView> {
  return viewAgent(studio, actor, await findAgent(studio.db, actor, name))
}

export async function listRegistrations(
  studio: Studio,
  actor: Actor,
  { agent, limit, cursor }: z.output<typeof listRegistrationsSchema>,
): Promise<Page<RegistrationView>> {
  const after = readCursor(cursor, z.object({ at: instantSchema, id: z.uuid() }))
  const rows = await studio.db.registration.findMany({
    where: {
      workspaceId: actor.workspaceId,
      ...(agent && { agentSlugs: { has: agent } }),
      ...(after && { receivedAt: { lte: after.at }, NOT: { receivedAt: after.at, id: { gte: after.id } } }),
    },
    omit: { workspaceId: true, sealedBody: true, readAgain: true },
    orderBy: [{ receivedAt: 'desc' }, { id: 'desc' }],
    take: limit + 1,
  })
  const { items, nextCursor } = toPage(rows, limit, ({ receivedAt, id }) => ({ at: receivedAt, id }))
  return {
    items: items.map(({ agentSlugs, receivedAt, ...row }) => ({
      ...row,
      receivedAt: receivedAt.toISOString(),
      agents: agentSlugs,
    })),
    nextCursor,
  }
}
