import type { z } from 'zod'
import { requireInputFor } from '@/lib/agents/accepted-input'
import type { Actor } from '@/lib/core/actor'
import { enforce } from '@/lib/core/refusal'
import type { JsonObject } from '@/lib/core/schemas'
import type { Studio } from '@/lib/core/studio'
import type { Agent, Tx } from '@/lib/db/client'
import { lockAgents } from '@/lib/db/sql/agents'
import { lockMembers } from '@/lib/db/sql/people'
import { mayTrigger } from '@/lib/limits/permission'
import { ownedBy, ownsMission, unknownMission } from '@/lib/missions/access'
import { DEFAULT_MISSION, ensureMissions } from '@/lib/missions/ensure'
import { noSuchAgent, pickSchedule } from '@/lib/schedules/agent-schedule'
import { lockSchedules } from '@/lib/schedules/find'
import { whyNotRunNow } from '@/lib/schedules/rules'
import { findAndLockRun } from './find'
import { type Order, requestRun } from './request'
import { whyNotRerun, whyNotStartable } from './rules'
import type { executeSchema, StartResult, triggerAgentScheduleSchema, triggerSchema } from './schemas'

// Each way of asking for a run says what is to run, once the caller's permission is known. `requestRun` does the rest.

type Trigger = z.output<typeof triggerSchema>

export function triggerSchedule(studio: Studio, actor: Actor, { id, idempotencyKey }: Trigger): Promise<StartResult> {
  return requestRun(studio, actor, { idempotencyKey, asked: ['trigger', id] }, async (tx) => {
    const [standing] = await lockSchedules(tx, actor, { id, workspaceId: actor.workspaceId })
    if (!standing || !mayTrigger(actor, standing.agent, standing.owns)) throw noSuchAgent()
    enforce(whyNotRunNow(standing))
    const { agentId, missionId, input, timeoutSeconds, name } = standing.schedule
    return { agentId, missionId, scheduleId: id, input: input as JsonObject, timeoutSeconds, name }
  })
}

export async function triggerAgentSchedule(
  studio: Studio,
  actor: Actor,
  { idempotencyKey, ...choice }: z.output<typeof triggerAgentScheduleSchema>,
): Promise<StartResult> {
  const { workspaceId } = actor
  const agent = await studio.db.agent.findUnique({ where: { workspaceId_slug: { workspaceId, slug: choice.name } } })
  if (!agent || !mayTrigger(actor, agent, true)) throw noSuchAgent()
  const among = { workspaceId, deletedAt: null, ...(!mayTrigger(actor, agent, false) && ownedBy(actor)) }
  const { id } = await pickSchedule(studio.db, among, choice)
  return triggerSchedule(studio, actor, { id, idempotencyKey })
}

export async function executeAgent(
  studio: Studio,
  actor: Actor,
  { name, input, missionId: chosenId, idempotencyKey }: z.output<typeof executeSchema>,
): Promise<StartResult> {
  const { db } = studio
  const { workspaceId } = actor
  const where = chosenId ? { workspaceId, id: chosenId } : { workspaceId, name: DEFAULT_MISSION }
  const mission = await db.mission.findFirst({ where, orderBy: { id: 'asc' } })
  const owns = mission !== null && (await ownsMission(db, actor, mission.id))

  async function permittedAgent(tx: Tx): Promise<Agent> {
    const agent = await tx.agent.findUnique({ where: { workspaceId_slug: { workspaceId, slug: name } } })
    if (!agent || !mayTrigger(actor, agent, owns)) throw noSuchAgent()
    enforce(whyNotStartable(actor, agent))
    return agent
  }

  const agent = await permittedAgent(db)
  if (chosenId && !mission) throw unknownMission('missionId')
  const missionId = mission?.id ?? (await createDefaultMission(studio, actor))
  await requireInputFor(studio, actor, agent, missionId, input)
  return requestRun(studio, actor, { idempotencyKey, asked: ['execute', name, missionId, input] }, async (tx) => {
    await lockAgents(tx, [agent.id])
    const { id: agentId, displayName } = await permittedAgent(tx)
    return { agentId, missionId, scheduleId: null, input, timeoutSeconds: null, name: displayName }
  })
}

export function rerun(studio: Studio, actor: Actor, { id, idempotencyKey }: Trigger): Promise<StartResult> {
  return requestRun(studio, actor, { idempotencyKey, asked: ['rerun', id] }, async (tx): Promise<Order> => {
    const standing = await findAndLockRun(studio, tx, actor, id)
    const { agent, run, owns } = standing
    if (!mayTrigger(actor, agent, owns)) throw noSuchAgent()
    enforce(whyNotRerun(standing) ?? whyNotStartable(actor, agent))
    const { agentId, missionId, scheduleId, input, timeoutSeconds } = run
    return { agentId, missionId, scheduleId, input, timeoutSeconds, retryOfId: id, name: agent.displayName }
  })
}

function createDefaultMission({ db, clock }: Studio, actor: Actor): Promise<string> {
  return db.$transaction(async (tx) => {
    await lockMembers(tx, actor.workspaceId)
    const ids = await ensureMissions(tx, actor, actor.workspaceId, [DEFAULT_MISSION], clock.now())
    return ids.get(DEFAULT_MISSION) as string
  })
}
