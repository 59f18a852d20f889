import { keyBy } from 'es-toolkit'
import type { Actor } from '@/lib/core/actor'
import { StudioError } from '@/lib/core/errors'
import type { Prisma, Schedule, Tx } from '@/lib/db/client'
import { lockAgents } from '@/lib/db/sql/agents'
import { ownedBy, ownedMissionIds, seesEverything } from '@/lib/missions/access'
import { selectSchedules } from './change'
import { RULED_AGENT, type RuledAgent, type Standing } from './rules'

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

export async function standingsOf(tx: Tx, actor: Actor, schedules: Schedule[]): Promise<Standing[]> {
  const ids = [...new Set(schedules.map(({ agentId }) => agentId))]
  const agents = keyBy(await tx.agent.findMany({ where: { id: { in: ids } }, select: RULED_AGENT }), ({ id }) => id)
  const owned = await ownedMissionIds(tx, actor)
  return schedules.map((schedule) => ({
    actor,
    schedule,
    agent: agents[schedule.agentId] as RuledAgent,
    owns: owned.has(schedule.missionId),
  }))
}

/** The matching schedules as they are once their agents' locks are held. */
export async function lockSchedules(tx: Tx, actor: Actor, where: Prisma.ScheduleWhereInput): Promise<Standing[]> {
  const found = await tx.schedule.findMany({ where, select: { id: true, agentId: true } })
  await lockAgents(
    tx,
    found.map(({ agentId }) => agentId),
  )
  const schedules = await selectSchedules(
    tx,
    'id',
    found.map(({ id }) => id),
  )
  return standingsOf(
    tx,
    actor,
    schedules.filter(({ deletedAt }) => !deletedAt),
  )
}

export async function lockSchedule(tx: Tx, actor: Actor, id: string): Promise<Standing> {
  const [standing] = await lockSchedules(tx, actor, { ...visibleTo(actor), id })
  if (!standing) throw unknownSchedule()
  return standing
}
