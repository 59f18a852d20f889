import { z } from 'zod'
import type { Actor } from '@/lib/core/actor'
import { type Page, readCursor, toPage } from '@/lib/core/paging'
import { instantSchema } from '@/lib/core/schemas'
import type { Studio } from '@/lib/core/studio'
import { findAgent } from './find'
import type { AgentView, listAgentsSchema, listRegistrationsSchema, RegistrationView } from './schemas'
import { BULKY, viewAgent, viewAgents } from './view'

export async function listAgents(
  studio: Studio,
  actor: Actor,
  { schedulable, startable, search, limit, cursor }: z.output<typeof listAgentsSchema>,
): Promise<Page<AgentView>> {
  // Prisma hands the text to LIKE as it is.
  const contains = { contains: search?.replace(/[\\%_]/g, '\\$&'), mode: 'insensitive' } as const
  const rows = await studio.db.agent.findMany({
    where: {
      workspaceId: actor.workspaceId,
      slug: { gt: readCursor(cursor, z.string()) },
      schedulable,
      startable,
      ...(search && { OR: [{ slug: contains }, { displayName: contains }] }),
    },
    omit: BULKY,
    orderBy: { slug: 'asc' },
    take: limit + 1,
  })
  const { items, nextCursor } = toPage(rows, limit, ({ slug }) => slug)
  return { items: await viewAgents(studio, actor, items), nextCursor }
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
    omit: { workspaceId: true, sealedBody: true },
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
