import { chunk, sortBy } from 'es-toolkit'
import type { Agent, Calendar, KeptPause, Prisma, Schedule, Tx } from '@/lib/db/client'
import { anyOf, selectRows } from '@/lib/db/rows'
import { type Catalog, loadCatalog } from '@/lib/subjects/agents/references'
import { type NamedMission, selectNamedMissions } from '@/lib/subjects/missions/names'
import { loadResultWebhooks, type ResultWebhooks } from '@/lib/subjects/schedules/deliver-rules'
import type { DeclaredAgent } from './declared'
import { selectKeptPauses } from './kept-pauses'
import { fold } from './problems'
import { loadUpstreams, type Upstream } from './upstreams'

/** What a file is compared with. */
export interface Stored {
  /** Those that are declared, and those that the file names. */
  agents: Agent[]
  /** Only the declared ones: the dashboard's schedules are none of the file's business. */
  schedules: Schedule[]
  /** Those of the schedules that the file names. */
  keptPauses: KeptPause[]
  /** Oldest first. */
  missions: NamedMission[]
  calendars: Pick<Calendar, 'id' | 'name'>[]
  upstreams: Upstream[]
  webhooks: ResultWebhooks
  catalog: Catalog
}

/** Few enough that a start never waits long for the embedded database. */
const STORED_PAGE_SIZE = 500

/** The agents that a file concerns: those that are declared and those that it names, or only some of them. */
export function concernedAgents(workspaceId: string, file: DeclaredAgent[], only?: string[]): Prisma.AgentWhereInput {
  const named = { slug: { in: only ?? file.map(({ slug }) => slug) } }
  return { workspaceId, ...(only ? named : { OR: [{ declared: true }, named] }) }
}

/** Outside a transaction its pages may disagree, which `selectVersion` reveals. */
export async function loadStored(tx: Tx, workspaceId: string, file: DeclaredAgent[], only?: string[]): Promise<Stored> {
  const named = { where: { workspaceId }, select: { id: true, name: true }, orderBy: { id: 'asc' } } as const
  const entries = new Map(file.map((entry) => [entry.slug, entry]))
  const agents = await tx.agent.findMany({ where: concernedAgents(workspaceId, file, only), orderBy: { slug: 'asc' } })
  const written = agents.flatMap(
    ({ id, slug }) => entries.get(slug)?.schedules.map(({ name }) => ({ agentId: id, name })) ?? [],
  )
  const schedules = await loadSchedules(tx, { workspaceId, agentId: only && { in: agents.map(({ id }) => id) } })
  return {
    agents,
    keptPauses: await selectKeptPauses(tx, written),
    schedules,
    upstreams: await loadUpstreams(tx, workspaceId, file, schedules),
    missions: await selectNamedMissions(tx, workspaceId),
    calendars: await tx.calendar.findMany(named),
    webhooks: await loadResultWebhooks(tx, workspaceId),
    catalog: await loadCatalog(tx, workspaceId),
  }
}

async function loadSchedules(tx: Tx, among: Prisma.ScheduleWhereInput): Promise<Schedule[]> {
  const where = { ...among, declared: true, deletedAt: null }
  const found = await tx.schedule.findMany({ where, select: { id: true } })
  const schedules: Schedule[] = []
  for (const ids of chunk(
    found.map(({ id }) => id),
    STORED_PAGE_SIZE,
  )) {
    schedules.push(...(await selectRows<Schedule>(tx, 'schedules', '*', anyOf('id', ids))))
  }
  return sortBy(schedules, ['id'])
}

/** Changes whenever a declared agent, a declared schedule or the record of the start's file does. */
export async function selectVersion(tx: Tx, workspaceId: string): Promise<string> {
  // A row's xmin changes with each update. Schedules go by their revision, since planning a slot updates them too.
  const [{ version }] = await tx.$queryRaw<[{ version: string }]>`
    SELECT coalesce(sum(hashtextextended(mark, 0)), 0)::text AS version FROM (
      SELECT id::text || xmin::text AS mark FROM agents WHERE "workspaceId" = ${workspaceId}::uuid AND declared
      UNION ALL SELECT id::text || revision FROM schedules
        WHERE "workspaceId" = ${workspaceId}::uuid AND declared AND "deletedAt" IS NULL
      UNION ALL SELECT xmin::text FROM start_files WHERE "workspaceId" = ${workspaceId}::uuid) marks`
  return version
}

export function namesById(items: { id: string; name: string }[]): Map<string, string> {
  return new Map(items.map(({ id, name }) => [id, name]))
}

/** Finds an item by its very name, or else by that name in another case. Of two with one name, the first wins. */
export function finderOf<Item extends { name: string }>(items: Item[]): (name: string) => Item | undefined {
  const exact = new Map(items.toReversed().map((item) => [item.name, item]))
  const folded = new Map(items.toReversed().map((item) => [fold(item.name), item]))
  return (name) => exact.get(name) ?? folded.get(fold(name))
}
