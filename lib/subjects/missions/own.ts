import type { Actor } from '@/lib/base/actor'
import type { Tx } from '@/lib/db/client'
import { accessToMission } from '@/lib/subjects/access/missions'
import { DEFAULT_MISSION, ensureMissions } from './ensure'
import { insertMission } from './missions'
import { missionFinderOf, selectNamedMissions } from './names'

/**
 * The mission for a schedule whose admin has chosen none. It is the default one, or one in their own name if they cannot
 * schedule in that. A number is added to a name that is taken. The members must be locked.
 */
export async function ensureOwnMission(tx: Tx, actor: Actor, now: Date): Promise<string> {
  const { workspaceId } = actor
  async function isUsable(id: string): Promise<boolean> {
    const { owns, archived } = await accessToMission(tx, actor, id)
    return owns && !archived
  }

  const ids = await ensureMissions(tx, actor, workspaceId, [DEFAULT_MISSION], now)
  const defaultId = ids.get(DEFAULT_MISSION) as string
  if (await isUsable(defaultId)) return defaultId
  const find = missionFinderOf(await selectNamedMissions(tx, workspaceId))
  for (let number = 1; ; number++) {
    const name = number === 1 ? actor.name : `${actor.name} (${number})`
    const found = find(name)
    if (!found) return (await insertMission(tx, actor, { name }, now)).id
    if (await isUsable(found.id)) return found.id
  }
}
