import { type Actor, whyNotWrite } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import type { Refusal } from '@/lib/base/refusal'
import type { Mission, Prisma, Tx } from '@/lib/db/client'
import { anyOf } from '@/lib/db/rows'

export async function ownedMissionIds(db: Tx, actor: Actor): Promise<Set<string>> {
  const { userId, workspaceId, ownedMissionIds: known } = actor
  if (known || !userId) return new Set(known)
  // One row of JSON is much cheaper to read than a row for each mission.
  const [{ ids }] = await db.$queryRaw<[{ ids: string[] | null }]>`
    SELECT json_agg(id) AS ids FROM missions JOIN mission_owners ON "missionId" = id
    WHERE "workspaceId" = ${workspaceId}::uuid AND "userId" = ${userId}`
  return new Set(ids)
}

/** Admins and viewers read the whole workspace, and members the missions that they own. */
export function seesEverything(actor: Actor): boolean {
  return actor.role !== 'member'
}

/** Null when the actor sees them all. */
export async function visibleMissionIds(db: Tx, actor: Actor): Promise<string[] | null> {
  return seesEverything(actor) ? null : [...(await ownedMissionIds(db, actor))]
}

/** Only for a read, as it hides later changes. A list of ids also gets much better query plans than a join does. */
export async function withVisibleMissions(db: Tx, actor: Actor): Promise<Actor> {
  return { ...actor, ownedMissionIds: (await visibleMissionIds(db, actor)) ?? undefined }
}

export function ownedBy({ userId, ownedMissionIds: known }: Actor): Prisma.ScheduleWhereInput {
  return known ? { missionId: { in: known } } : { mission: { owners: { some: { userId: userId ?? '' } } } }
}

export async function ownsMission(db: Tx, { userId }: Actor, missionId: string): Promise<boolean> {
  return (await db.missionOwner.count({ where: { missionId, userId: userId ?? '' } })) > 0
}

/** What a mission adds to one person's rights over its schedules and runs. */
export interface MissionAccess {
  owns: boolean
  archived: boolean
}

/** Returns a look-up for these missions. What it says of archiving holds for as long as an agent is locked. */
export async function accessToMissions(db: Tx, actor: Actor, ids: string[]): Promise<(id: string) => MissionAccess> {
  const rows = await db.$queryRaw<(MissionAccess & { id: string })[]>`
    SELECT id, "archivedAt" IS NOT NULL AS archived,
      EXISTS (SELECT FROM mission_owners WHERE "missionId" = id AND "userId" = ${actor.userId ?? ''}) AS owns
    FROM missions WHERE ${anyOf('id', new Set(ids))}`
  const byId = new Map(rows.map(({ id, ...access }) => [id, access]))
  return (id) => byId.get(id) ?? { owns: false, archived: false }
}

export async function accessToMission(db: Tx, actor: Actor, id: string): Promise<MissionAccess> {
  return (await accessToMissions(db, actor, [id]))(id)
}

/** Nothing is added to an archived mission, and nothing in it is resumed or started. */
export function whyNotInUse({ archived }: Pick<MissionAccess, 'archived'>): Refusal {
  return archived ? new StudioError('conflict', 'missions.errors.archived') : null
}

export function unknownMission(field?: string): StudioError {
  return new StudioError('not_found', 'errors.noMission', { field })
}

export async function findMission(db: Tx, actor: Actor, id: string, field?: string): Promise<Mission> {
  const owners = seesEverything(actor) ? undefined : { some: { userId: actor.userId ?? '' } }
  const mission = await db.mission.findFirst({ where: { id, workspaceId: actor.workspaceId, owners } })
  if (!mission) throw unknownMission(field)
  return mission
}

export function whyNotAsOwner(actor: Actor, owns: boolean): Refusal {
  const readOnly = whyNotWrite(actor)
  if (readOnly || owns) return readOnly
  return new StudioError('forbidden', actor.role === 'admin' ? 'errors.ownersOnlyAdmin' : 'errors.ownersOnly')
}

export function whyNotAsOwnerOrAdmin(actor: Actor, owns: boolean): Refusal {
  return whyNotAsOwner(actor, owns || actor.role === 'admin')
}
