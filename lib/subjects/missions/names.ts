import { StudioError } from '@/lib/base/errors'
import type { Mission, Tx } from '@/lib/db/client'

// No two missions of a workspace are given the same name. Version 0.1.0 allowed it, and such missions keep their names,
// so the rule is checked under the members' lock and not by an index.

export type NamedMission = Pick<Mission, 'id' | 'name' | 'archivedAt'>

/** The same for names that differ only in letter case or spacing. */
export function nameKey(name: string): string {
  return withoutCase(name).replace(/\s+/g, ' ')
}

function withoutCase(name: string): string {
  return name.normalize('NFKC').trim().toLowerCase()
}

/** Oldest first. */
export function selectNamedMissions(tx: Tx, workspaceId: string): Promise<NamedMission[]> {
  const select = { id: true, name: true, archivedAt: true }
  return tx.mission.findMany({ where: { workspaceId }, select, orderBy: { id: 'asc' } })
}

/** Finds a mission by its name. Where several have it, the closest spelling wins, and then the first. */
export function missionFinderOf<Item extends { name: string }>(missions: Item[]): (name: string) => Item | undefined {
  const finders = [String, withoutCase, nameKey].map((keyOf) => {
    const byKey = new Map(missions.toReversed().map((mission) => [keyOf(mission.name), mission]))
    return (name: string) => byKey.get(keyOf(name))
  })
  return (name) => finders.map((find) => find(name)).find(Boolean)
}

/** The members must be locked. */
export async function requireFreeName(tx: Tx, workspaceId: string, name: string): Promise<void> {
  const holder = missionFinderOf(await selectNamedMissions(tx, workspaceId))(name)
  if (!holder) return
  const key = holder.archivedAt ? 'missions.errors.nameArchived' : 'missions.errors.nameTaken'
  throw new StudioError('conflict', key, { field: 'name', values: { name } })
}
