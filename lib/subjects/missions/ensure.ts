import { uniqBy } from 'es-toolkit'
import { v7 as newId } from 'uuid'
import type { Tx } from '@/lib/db/client'
import { type Author, audit } from '@/lib/subjects/audit/record'
import { missionFinderOf, nameKey, selectNamedMissions } from './names'

export const DEFAULT_MISSION = 'Default'

/** The id of the mission for runs and schedules that name none, if it has been needed yet. */
export async function findDefaultMissionId(tx: Tx, workspaceId: string): Promise<string | undefined> {
  const exact = await tx.mission.findFirst({ where: { workspaceId, name: DEFAULT_MISSION }, orderBy: { id: 'asc' } })
  return (exact ?? missionFinderOf(await selectNamedMissions(tx, workspaceId))(DEFAULT_MISSION))?.id
}

/** The ids of the missions with these names. One that is new is created, owned by the admins. The members must be locked. */
export async function ensureMissions(
  tx: Tx,
  author: Author,
  workspaceId: string,
  names: string[],
  now: Date,
): Promise<Map<string, string>> {
  const existing = await selectNamedMissions(tx, workspaceId)
  const findExisting = missionFinderOf(existing)
  const created = uniqBy(names, nameKey)
    .filter((name) => !findExisting(name))
    .map((name) => ({ id: newId(), workspaceId, name, createdAt: now }))
  const find = missionFinderOf([...existing, ...created])
  const ids = new Map(names.map((name) => [name, find(name)?.id as string]))
  if (created.length === 0) return ids

  const admins = await tx.member.findMany({ where: { workspaceId, role: 'admin' } })
  await tx.mission.createMany({ data: created })
  await tx.missionOwner.createMany({
    data: created.flatMap(({ id }) => admins.map(({ userId }) => ({ missionId: id, userId }))),
  })
  await audit(
    tx,
    author,
    now,
    created.map(({ id, name }) => ({ workspaceId, action: 'mission.created', subjectId: id, subjectName: name })),
  )
  return ids
}
