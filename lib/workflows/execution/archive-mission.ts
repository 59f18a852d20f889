import type { Actor } from '@/lib/base/actor'
import { enforce } from '@/lib/base/refusal'
import type { Studio } from '@/lib/context/studio'
import type { Mission, Prisma, Tx } from '@/lib/db/client'
import { lockMembers } from '@/lib/subjects/access/locks'
import { findMission, ownsMission, whyNotAsOwnerOrAdmin } from '@/lib/subjects/access/missions'
import { lockWorkspaceAgents } from '@/lib/subjects/agents/lock'
import { audit } from '@/lib/subjects/audit/record'
import { getMission } from '@/lib/subjects/missions/missions'
import type { MissionView } from '@/lib/subjects/missions/schemas'
import { halt } from '@/lib/subjects/runs/life/attempt'
import { selectUnsentInMission } from '@/lib/subjects/runs/sql'
import { pauseAsArchived } from '@/lib/subjects/schedules/archived'
import { pauseStepSize, selectTargets } from '@/lib/subjects/schedules/bulk-steps'
import { lockSchedules } from '@/lib/subjects/schedules/find'
import { storeRunChanges } from '@/lib/subjects/schedules/store-runs'

/**
 * Pauses the mission's schedules and cancels its runs that have not begun. The pauses go in short steps, and the mission
 * counts as archived only with the last. If the node dies midway, the same request again does the rest.
 */
export async function archiveMission(studio: Studio, actor: Actor, { id }: { id: string }): Promise<MissionView> {
  const { db, clock } = studio
  const { workspaceId } = actor
  const mayRun: Prisma.ScheduleWhereInput = {
    missionId: id,
    OR: [{ state: 'active' }, { pauseReason: { not: 'manual' } }, { pausedUntil: { not: null } }],
  }

  async function pause(tx: Tx, where: Prisma.ScheduleWhereInput): Promise<Date> {
    const { accesses, now } = await lockSchedules(studio, tx, actor, where)
    // One may have moved to another mission while its lock was awaited.
    const schedules = accesses.map(({ schedule }) => schedule).filter(({ missionId }) => missionId === id)
    await pauseAsArchived(studio, tx, actor, schedules, now)
    return now
  }

  await findChangeable(db, actor, id)
  const left = await selectTargets(db, workspaceId, mayRun)
  while (left.length > 0) {
    const ids = left.splice(0, pauseStepSize(left, clock.now())).map((target) => target.id)
    await db.$transaction((tx) => pause(tx, { id: { in: ids } }))
  }
  await db.$transaction(async (tx) => {
    await lockMembers(tx, workspaceId)
    if ((await findChangeable(tx, actor, id)).archivedAt) return
    // Whatever adds to a mission, resumes or starts holds an agent's lock, so it is either seen here or refused.
    await lockWorkspaceAgents(tx, workspaceId)
    const now = await pause(tx, mayRun)
    const unsent = await selectUnsentInMission(tx, id)
    await storeRunChanges(
      studio,
      tx,
      unsent.map((run) => ({ run, patch: halt(run, 'mission_archived', now) })),
      now,
    )
    const { name } = await tx.mission.update({ where: { id }, data: { archivedAt: now, archivedBy: actor.name } })
    await audit(tx, actor, now, [{ workspaceId, action: 'mission.archived', subjectId: id, subjectName: name }])
  })
  studio.wake()
  return getMission(studio, actor, { id })
}

/** Its schedules stay paused until an owner resumes them, so that restoring starts nothing unexpected. */
export async function restoreMission(studio: Studio, actor: Actor, { id }: { id: string }): Promise<MissionView> {
  const { workspaceId } = actor
  await studio.db.$transaction(async (tx) => {
    await lockMembers(tx, workspaceId)
    const { name, archivedAt } = await findChangeable(tx, actor, id)
    if (!archivedAt) return
    await tx.mission.update({ where: { id }, data: { archivedAt: null, archivedBy: null } })
    const change = { workspaceId, subjectId: id, subjectName: name }
    await audit(tx, actor, studio.clock.now(), [{ ...change, action: 'mission.restored' }])
  })
  return getMission(studio, actor, { id })
}

async function findChangeable(tx: Tx, actor: Actor, id: string): Promise<Mission> {
  const mission = await findMission(tx, actor, id)
  enforce(whyNotAsOwnerOrAdmin(actor, await ownsMission(tx, actor, id)))
  return mission
}
