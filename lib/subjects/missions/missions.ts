import { difference } from 'es-toolkit'
import type { z } from 'zod'
import { type Actor, requireAdmin, requireWriter } from '@/lib/base/actor'
import { mergeEdit } from '@/lib/base/edit'
import { invalid, StudioError } from '@/lib/base/errors'
import {
  afterName,
  BY_NAME,
  containing,
  namePosition,
  namePositionSchema,
  type Page,
  readCursor,
  toPage,
} from '@/lib/base/paging'
import { enforce, inWords } from '@/lib/base/refusal'
import type { JsonObject } from '@/lib/base/schemas'
import type { Commit } from '@/lib/context/creation'
import type { Studio } from '@/lib/context/studio'
import type { Db, Mission, Tx } from '@/lib/db/client'
import { lockMembers } from '@/lib/subjects/access/locks'
import {
  findMission,
  ownsMission,
  seesEverything,
  whyNotAsOwner,
  whyNotAsOwnerOrAdmin,
  whyNotInUse,
} from '@/lib/subjects/access/missions'
import { lockWorkspaceAgents } from '@/lib/subjects/agents/lock'
import { audit } from '@/lib/subjects/audit/record'
import { storeCap } from '@/lib/subjects/workspace/cap-warnings'
import { capOf } from '@/lib/subjects/workspace/caps'
import { nameKey, requireFreeName } from './names'
import { moveSchedulesToOwners } from './owner-sql'
import {
  type createMissionSchema,
  type listMissionsSchema,
  MAX_OWNERS,
  type MissionView,
  type updateMissionSchema,
} from './schemas'

export async function listMissions(
  { db }: Studio,
  actor: Actor,
  { search, mine, state, limit, cursor }: z.output<typeof listMissionsSchema>,
): Promise<Page<MissionView>> {
  const missions = await db.mission.findMany({
    where: {
      workspaceId: actor.workspaceId,
      name: search ? containing(search) : undefined,
      archivedAt: { active: null, archived: { not: null }, all: undefined }[state],
      owners: mine || !seesEverything(actor) ? { some: { userId: actor.userId ?? '' } } : undefined,
      ...afterName(readCursor(cursor, namePositionSchema)),
    },
    orderBy: BY_NAME,
    take: limit + 1,
  })
  const { items, nextCursor } = toPage(missions, limit, namePosition)
  return { items: await viewMissions(db, actor, items), nextCursor }
}

export async function getMission({ db }: Studio, actor: Actor, { id }: { id: string }): Promise<MissionView> {
  return viewMission(db, actor, await findMission(db, actor, id))
}

export async function createMission(
  { db, clock }: Studio,
  actor: Actor,
  fields: z.output<typeof createMissionSchema>,
  commit: Commit,
): Promise<MissionView> {
  requireWriter(actor)
  const mission = await commit(async (tx) => {
    await lockMembers(tx, actor.workspaceId)
    return insertMission(tx, actor, fields, clock.now())
  })
  return viewMission(db, actor, mission)
}

/** The actor becomes its owner. The members must be locked. */
export async function insertMission(
  tx: Tx,
  actor: Actor,
  { name, description }: { name: string; description?: string },
  now: Date,
): Promise<Mission> {
  const { workspaceId } = actor
  await requireFreeName(tx, workspaceId, name)
  const created = await tx.mission.create({ data: { workspaceId, name, description, createdAt: now } })
  await replaceOwners(tx, created, [actor.userId ?? ''])
  await audit(tx, actor, now, [{ workspaceId, action: 'mission.created', subjectId: created.id, subjectName: name }])
  return created
}

export async function updateMission(
  { db, clock }: Studio,
  actor: Actor,
  { id, base, ...edit }: z.output<typeof updateMissionSchema>,
): Promise<MissionView> {
  const { workspaceId } = actor
  const mission = await db.$transaction(async (tx) => {
    await lockMembers(tx, workspaceId)
    const before = await findMission(tx, actor, id)
    enforce(whyNotAsOwnerOrAdmin(actor, await ownsMission(tx, actor, id)))
    const owners = await tx.missionOwner.findMany({ where: { missionId: id } })
    const stored = { ...before, ownerIds: owners.map(({ userId }) => userId), maxCostPerMonth: capOf(before) }
    const {
      ownerIds,
      maxCostPerMonth: cap = stored.maxCostPerMonth,
      ...terms
    } = mergeEdit(edit, base, stored, { ownerIds: MAX_OWNERS })
    if (ownerIds?.length === 0) throw new StudioError('conflict', 'errors.noOwnerLeft')
    if (terms.name && nameKey(terms.name) !== nameKey(before.name)) await requireFreeName(tx, workspaceId, terms.name)
    const details: JsonObject = {}
    if (cap !== stored.maxCostPerMonth) {
      requireAdmin(actor)
      await lockWorkspaceAgents(tx, workspaceId)
      await storeCap(tx, { workspaceId, missionId: id }, cap, clock.now())
      details.maxCostPerMonth = { from: stored.maxCostPerMonth, to: cap }
    }
    const after = await tx.mission.update({ where: { id }, data: terms })
    if (ownerIds) Object.assign(details, await replaceOwners(tx, after, ownerIds))
    for (const field of ['name', 'description'] as const) {
      if (before[field] !== after[field]) details[field] = { from: before[field], to: after[field] }
    }
    if (Object.keys(details).length > 0) {
      const change = { workspaceId, subjectId: id, subjectName: after.name, details }
      await audit(tx, actor, clock.now(), [{ ...change, action: 'mission.edited' }])
    }
    return after
  })
  return viewMission(db, actor, mission)
}

/** The members must be locked. Returns the change as the audit log gives it. */
async function replaceOwners(tx: Tx, { id: missionId, workspaceId }: Mission, userIds: string[]): Promise<JsonObject> {
  const wanted = await tx.member.findMany({
    where: { workspaceId, userId: { in: userIds }, role: { not: 'viewer' } },
    include: { user: true },
  })
  if (wanted.length < new Set(userIds).size) throw invalid('ownerIds', 'errors.badOwner')
  const present = await tx.missionOwner.findMany({ where: { missionId }, include: { user: true } })
  const presentIds = present.map(({ userId }) => userId)
  const leaving = difference(presentIds, userIds)
  if (leaving.length === 0 && present.length === wanted.length) return {}

  await tx.missionOwner.deleteMany({ where: { missionId, userId: { in: leaving } } })
  await tx.missionOwner.createMany({ data: wanted.map(({ userId }) => ({ missionId, userId })), skipDuplicates: true })
  if (leaving.length > 0) await lockWorkspaceAgents(tx, workspaceId)
  for (const userId of leaving) await moveSchedulesToOwners(tx, workspaceId, userId)
  return { owners: { from: present.map(({ user }) => user.name), to: wanted.map(({ user }) => user.name) } }
}

async function viewMission(db: Db, actor: Actor, mission: Mission): Promise<MissionView> {
  return (await viewMissions(db, actor, [mission]))[0] as MissionView
}

async function viewMissions(db: Db, actor: Actor, missions: Mission[]): Promise<MissionView[]> {
  const missionId = { in: missions.map(({ id }) => id) }
  const [owners, counts] = await Promise.all([
    db.missionOwner.findMany({
      where: { missionId },
      include: { user: { select: { id: true, name: true, email: true } } },
    }),
    db.schedule.groupBy({ by: ['missionId'], where: { missionId, deletedAt: null }, _count: true }),
  ])
  return missions.map((mission) => {
    const { id, name, description, createdAt, archivedAt, archivedBy } = mission
    const users = owners.filter((owner) => owner.missionId === id).map(({ user }) => user)
    const mine = users.some((user) => user.id === actor.userId)
    return {
      id,
      name,
      description,
      owners: users,
      mine,
      maxCostPerMonth: capOf(mission),
      scheduleCount: counts.find((count) => count.missionId === id)?._count ?? 0,
      createdAt: createdAt.toISOString(),
      archived: archivedAt && { at: archivedAt.toISOString(), by: archivedBy ?? '' },
      blocked: {
        edit: inWords(whyNotAsOwnerOrAdmin(actor, mine), actor.locale),
        schedule: inWords(whyNotAsOwner(actor, mine) ?? whyNotInUse({ archived: archivedAt !== null }), actor.locale),
      },
    }
  })
}
