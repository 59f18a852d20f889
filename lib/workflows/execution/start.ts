import type { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import { enforce } from '@/lib/base/refusal'
import type { JsonObject } from '@/lib/base/schemas'
import type { Commit } from '@/lib/context/creation'
import type { Studio } from '@/lib/context/studio'
import { readZone } from '@/lib/cron/read'
import type { Agent, Tx } from '@/lib/db/client'
import { lockMembers } from '@/lib/subjects/access/locks'
import { accessToMission, ownedBy, ownsMission, unknownMission, whyNotInUse } from '@/lib/subjects/access/missions'
import { mayTrigger } from '@/lib/subjects/access/trigger'
import { lockAgents } from '@/lib/subjects/agents/lock'
import { notStartable } from '@/lib/subjects/agents/start-guards'
import { DEFAULT_MISSION, ensureMissions, findDefaultMissionId } from '@/lib/subjects/missions/ensure'
import type { RunRow } from '@/lib/subjects/runs/row'
import { whyNotRerun } from '@/lib/subjects/runs/rules'
import type { executeSchema, rerunSchema, StartResult, triggerAgentScheduleSchema } from '@/lib/subjects/runs/schemas'
import { requireInputFor } from '@/lib/subjects/schedules/accepted-input'
import { noSuchAgent, pickSchedule } from '@/lib/subjects/schedules/agent-schedule'
import { lockSchedules } from '@/lib/subjects/schedules/find'
import { withInput } from '@/lib/subjects/schedules/row'
import { whyNotRunNow } from '@/lib/subjects/schedules/rules'
import { requireUsableSecrets } from '@/lib/subjects/secrets/usable'
import { findAndLockRun } from '@/lib/workflows/history/find'
import { findScheduleOf } from '@/lib/workflows/history/offers'
import { isTriedAgain } from './recovery/slot-sql'
import { type Order, requestRun } from './request'

// Each way of asking for a run says what is to run, once the caller's permission is known. `requestRun` does the rest.

export function triggerSchedule(
  studio: Studio,
  actor: Actor,
  { id }: { id: string },
  commit: Commit,
): Promise<StartResult> {
  return requestRun(studio, actor, commit, (tx) => orderOfSchedule(studio, tx, actor, id))
}

export async function triggerAgentSchedule(
  studio: Studio,
  actor: Actor,
  choice: z.output<typeof triggerAgentScheduleSchema>,
  commit: Commit,
): Promise<StartResult> {
  const { workspaceId } = actor
  const agent = await studio.db.agent.findUnique({ where: { workspaceId_slug: { workspaceId, slug: choice.name } } })
  if (!agent || !mayTrigger(actor, agent, true)) throw noSuchAgent()
  const among = { workspaceId, deletedAt: null, ...(!mayTrigger(actor, agent, false) && ownedBy(actor)) }
  return triggerSchedule(studio, actor, await pickSchedule(studio.db, among, choice), commit)
}

export async function executeAgent(
  studio: Studio,
  actor: Actor,
  { name, input, missionId: chosenId, timezone: typedZone }: z.output<typeof executeSchema>,
  commit: Commit,
): Promise<StartResult> {
  const { db } = studio
  const { workspaceId } = actor
  const storedId = chosenId
    ? (await db.mission.findFirst({ where: { workspaceId, id: chosenId } }))?.id
    : await findDefaultMissionId(db, workspaceId)
  const owns = storedId !== undefined && (await ownsMission(db, actor, storedId))

  async function permittedAgent(tx: Tx): Promise<Agent> {
    const agent = await tx.agent.findUnique({ where: { workspaceId_slug: { workspaceId, slug: name } } })
    if (!agent || !mayTrigger(actor, agent, owns)) throw noSuchAgent()
    return agent
  }

  const agent = await permittedAgent(db)
  // An agent that cannot be started has no form to check the input against.
  if (!agent.startable) throw notStartable(actor, agent)
  if (chosenId && !storedId) throw unknownMission('missionId')
  const timezone = typedZone === undefined ? null : readZone(typedZone)
  await requireInputFor(studio, actor, agent, storedId ?? null, input)
  return requestRun(studio, actor, commit, async (tx) => {
    // The default mission is created in the run's transaction, so that a refused start leaves none behind.
    const missionId = storedId ?? (await createDefaultMission(tx, actor, studio.clock.now()))
    await lockAgents(tx, [agent.id])
    const locked = await permittedAgent(tx)
    const archived = whyNotInUse(await accessToMission(tx, actor, missionId))
    if (archived) throw chosenId ? archived : defaultIsArchived()
    return {
      agent: locked,
      missionId,
      scheduleId: null,
      input,
      timezone,
      timeoutSeconds: null,
      name: locked.displayName,
    }
  })
}

export function rerun(
  studio: Studio,
  actor: Actor,
  { id, inputFrom }: z.output<typeof rerunSchema>,
  commit: Commit,
): Promise<StartResult> {
  return requestRun(studio, actor, commit, async (tx): Promise<Order> => {
    const access = await findAndLockRun(studio, tx, actor, id)
    const { agent, run, owns } = access
    if (!mayTrigger(actor, agent, owns)) throw noSuchAgent()
    enforce(whyNotRerun(access))
    const { missionId, scheduleId, timeoutSeconds, timezone } = run
    const repeat = { retryOfId: id, repeatedSlot: run.scheduledFor ?? run.repeatedSlot, timezone }
    const { repeatedSlot: slot } = repeat
    if (scheduleId && slot && (await isTriedAgain(tx, { scheduleId, slot }))) {
      throw new StudioError('conflict', 'recovery.errors.triedAgain')
    }
    if (inputFrom !== 'schedule') {
      await requireUsableSecrets(tx, actor, agent, missionId, run.input)
      return { agent, missionId, scheduleId, timeoutSeconds, ...sameInputAs(run), ...repeat, name: agent.displayName }
    }
    const schedule = await findScheduleOf(tx, actor, run)
    if (!schedule) throw new StudioError('conflict', 'errors.runHasNoSchedule', { field: 'inputFrom' })
    return { ...(await orderOfSchedule(studio, tx, actor, schedule.id)), ...repeat }
  })
}

/** A run that was sent is repeated with the very text that it had. One that never was has yet to be filled in. */
function sameInputAs(run: RunRow): Pick<Order, 'input' | 'placeholderValues' | 'previousResult' | 'upstreamResult'> {
  const { input, placeholderValues, previousResult, upstreamResult, attemptCount } = run
  if (placeholderValues) return { input, placeholderValues, previousResult, upstreamResult }
  return { input, placeholderValues: attemptCount > 0 ? {} : null }
}

async function orderOfSchedule(studio: Studio, tx: Tx, actor: Actor, id: string): Promise<Order> {
  const [access] = (await lockSchedules(studio, tx, actor, { id, workspaceId: actor.workspaceId })).accesses
  if (!access || !mayTrigger(actor, access.agent, access.owns)) throw noSuchAgent()
  enforce(whyNotRunNow(access))
  const { missionId, input, timeoutSeconds, name } = await withInput(tx, access.schedule)
  return { agent: access.agent, missionId, scheduleId: id, input: input as JsonObject, timeoutSeconds, name }
}

function defaultIsArchived(): StudioError {
  const values = { name: DEFAULT_MISSION }
  return new StudioError('conflict', 'missions.errors.defaultArchived', { field: 'missionId', values })
}

async function createDefaultMission(tx: Tx, actor: Actor, now: Date): Promise<string> {
  await lockMembers(tx, actor.workspaceId)
  const ids = await ensureMissions(tx, actor, actor.workspaceId, [DEFAULT_MISSION], now)
  return ids.get(DEFAULT_MISSION) as string
}
