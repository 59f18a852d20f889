import type { Actor } from '@/lib/base/actor'
import type { Tx } from '@/lib/db/client'
import { ownsMission } from '@/lib/subjects/access/missions'
import { DEFAULT_MISSION, ensureMissions } from './ensure'
import { insertMission } from './missions'

/**
 * The mission for a schedule whose admin has chosen none. It is the default one, or one in their own name if they do
 * not own that, since only an owner may schedule. The members must be locked.
 */
export async function ensureOwnMission(tx: Tx, actor: Actor, now: Date): Promise<string> {
  const { workspaceId, userId, name } = actor
  const defaultId = (await ensureMissions(tx, actor, workspaceId, [DEFAULT_MISSION], now)).get(
    DEFAULT_MISSION,
  ) as string
  if (await ownsMission(tx, actor, defaultId)) return defaultId
  const where = { workspaceId, name, owners: { some: { userId: userId ?? '' } } }
  const own = await tx.mission.findFirst({ where, orderBy: { id: 'asc' } })
  return (own ?? (await insertMission(tx, actor, { name }, now))).id
}
