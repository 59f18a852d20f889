import type { Agent, Calendar, Mission, Schedule, Tx } from '@/lib/db/client'
import { fold } from './problems'

/** What a file is compared with. */
export interface Stored {
  /** Those that are declared, and those that the file names. */
  agents: Agent[]
  /** Only the declared ones: the dashboard's schedules are none of the file's business. */
  schedules: Schedule[]
  /** Oldest first. */
  missions: Pick<Mission, 'id' | 'name'>[]
  calendars: Pick<Calendar, 'id' | 'name'>[]
}

export async function loadStored(tx: Tx, workspaceId: string, slugs: string[]): Promise<Stored> {
  const named = { where: { workspaceId }, select: { id: true, name: true }, orderBy: { id: 'asc' } } as const
  return {
    agents: await tx.agent.findMany({
      where: { workspaceId, OR: [{ declared: true }, { slug: { in: slugs } }] },
      orderBy: { slug: 'asc' },
    }),
    schedules: await tx.schedule.findMany({
      where: { workspaceId, declared: true, deletedAt: null },
      orderBy: { id: 'asc' },
    }),
    missions: await tx.mission.findMany(named),
    calendars: await tx.calendar.findMany(named),
  }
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
