import { keyBy } from 'es-toolkit'
import type { Actor } from '@/lib/core/actor'
import { StudioError } from '@/lib/core/errors'
import type { Studio } from '@/lib/core/studio'
import type { Tx } from '@/lib/db/client'
import { lockAgents } from '@/lib/db/sql/agents'
import { selectRunsById } from '@/lib/db/sql/runs'
import { ownedMissionIds, seesEverything } from '@/lib/missions/access'
import { RULED_AGENT } from '@/lib/schedules/rules'
import type { RunRow } from './row'
import { askedForIt, type RunStanding } from './rules'

const DRIVEN = { workspaceId: true, kind: true, controllerUrl: true, sealedKey: true, syncAction: true, canStop: true }

export function unknownRun(): StudioError {
  return new StudioError('not_found', 'errors.noRun')
}

export async function runStandings(studio: Studio, tx: Tx, actor: Actor, runs: RunRow[]): Promise<RunStanding[]> {
  const ids = [...new Set(runs.map(({ agentId }) => agentId))]
  const found = await tx.agent.findMany({ where: { id: { in: ids } }, select: { ...RULED_AGENT, ...DRIVEN } })
  const agents = keyBy(found, ({ id }) => id)
  const owned = await ownedMissionIds(tx, actor)
  return runs.map((run) => {
    const agent = agents[run.agentId] as (typeof found)[number]
    return { actor, run, agent, driver: studio.drivers.of(agent), owns: owned.has(run.missionId) }
  })
}

export async function findRun(studio: Studio, tx: Tx, actor: Actor, id: string): Promise<RunStanding> {
  const runs = (await selectRunsById(tx, [id])).filter(({ workspaceId }) => workspaceId === actor.workspaceId)
  const [standing] = await runStandings(studio, tx, actor, runs)
  if (!standing || !(seesEverything(actor) || standing.owns || askedForIt(standing))) throw unknownRun()
  return standing
}

/** The run as it is once its agent's lock is held. */
export async function findAndLockRun(studio: Studio, tx: Tx, actor: Actor, id: string): Promise<RunStanding> {
  await lockAgents(tx, [(await findRun(studio, tx, actor, id)).run.agentId])
  return findRun(studio, tx, actor, id)
}
