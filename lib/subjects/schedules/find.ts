import { keyBy } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import type { Studio } from '@/lib/context/studio'
import type { Prisma, Schedule, Tx } from '@/lib/db/client'
import { accessToMissions, ownedBy, seesEverything } from '@/lib/subjects/access/missions'
import { lockAgents } from '@/lib/subjects/agents/lock'
import { RULED_AGENT, type RuledAgent } from '@/lib/subjects/agents/rules'
import type { ScheduleRow } from './row'
import type { ScheduleAccess } from './rules'
import { loadCurrentSchedules } from './timed-change'

export function visibleTo(actor: Actor): Prisma.ScheduleWhereInput {
  return { workspaceId: actor.workspaceId, deletedAt: null, ...(!seesEverything(actor) && ownedBy(actor)) }
}

export function unknownSchedule(): StudioError {
  return new StudioError('not_found', 'errors.noSchedule')
}

export async function findSchedule(tx: Tx, actor: Actor, id: string): Promise<Schedule> {
  const schedule = await tx.schedule.findFirst({ where: { ...visibleTo(actor), id } })
  if (!schedule) throw unknownSchedule()
  return schedule
}

export async function accessToSchedules<Row extends ScheduleRow>(
  tx: Tx,
  actor: Actor,
  schedules: Row[],
): Promise<ScheduleAccess<Row>[]> {
  const ids = [...new Set(schedules.map(({ agentId }) => agentId))]
  const agents = keyBy(await tx.agent.findMany({ where: { id: { in: ids } }, select: RULED_AGENT }), ({ id }) => id)
  const missionOf = await accessToMissions(
    tx,
    actor,
    schedules.map(({ missionId }) => missionId),
  )
  return schedules.map((schedule) => ({
    actor,
    schedule,
    agent: agents[schedule.agentId] as RuledAgent,
    ...missionOf(schedule.missionId),
  }))
}

/**
 * Locks the matching schedules' agents and returns the schedules. Date any change with the returned `now`, which is
 * read once the locks are held.
 */
export async function lockSchedules(
  studio: Studio,
  tx: Tx,
  actor: Actor,
  where: Prisma.ScheduleWhereInput,
): Promise<{ accesses: ScheduleAccess[]; now: Date }> {
  const found = await tx.schedule.findMany({ where, select: { id: true, agentId: true } })
  await lockAgents(
    tx,
    found.map(({ agentId }) => agentId),
  )
  const now = studio.clock.now()
  const ids = found.map(({ id }) => id)
  const schedules = (await loadCurrentSchedules(studio, tx, 'id', ids, now)).filter(({ deletedAt }) => !deletedAt)
  return { accesses: await accessToSchedules(tx, actor, schedules), now }
}

export async function lockSchedule(
  studio: Studio,
  tx: Tx,
  actor: Actor,
  id: string,
): Promise<{ access: ScheduleAccess; now: Date }> {
  const { accesses, now } = await lockSchedules(studio, tx, actor, { ...visibleTo(actor), id })
  const [access] = accesses
  if (!access) throw unknownSchedule()
  return { access, now }
}
