import { keyBy } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { accessToMissions, seesEverything } from '@/lib/subjects/access/missions'
import { lockAgents } from '@/lib/subjects/agents/lock'
import { RULED_AGENT } from '@/lib/subjects/agents/rules'
import type { ListedRow, RunRow } from '@/lib/subjects/runs/row'
import { askedForIt, type RunAccess } from '@/lib/subjects/runs/rules'
import { selectRunsById } from '@/lib/subjects/runs/sql'

const DRIVEN = {
  workspaceId: true,
  kind: true,
  controllerUrl: true,
  sealedKey: true,
  sealedEndpoint: true,
  address: true,
  honoursKey: true,
  syncAction: true,
  canStop: true,
  offersOutputs: true,
}

function unknownRun(): StudioError {
  return new StudioError('not_found', 'errors.noRun')
}

export async function accessToRuns<Row extends ListedRow>(
  studio: Studio,
  tx: Tx,
  actor: Actor,
  runs: Row[],
): Promise<RunAccess<Row>[]> {
  const ids = [...new Set(runs.map(({ agentId }) => agentId))]
  const found = await tx.agent.findMany({ where: { id: { in: ids } }, select: { ...RULED_AGENT, ...DRIVEN } })
  const agents = keyBy(found, ({ id }) => id)
  const missionOf = await accessToMissions(
    tx,
    actor,
    runs.map(({ missionId }) => missionId),
  )
  return runs.map((run) => {
    const agent = agents[run.agentId] as (typeof found)[number]
    return { actor, run, agent, driver: studio.drivers.of(agent), ...missionOf(run.missionId) }
  })
}

export async function findRun(studio: Studio, tx: Tx, actor: Actor, id: string): Promise<RunAccess<RunRow>> {
  const runs = (await selectRunsById(tx, [id])).filter(({ workspaceId }) => workspaceId === actor.workspaceId)
  const [access] = await accessToRuns(studio, tx, actor, runs)
  if (!access || !(seesEverything(actor) || access.owns || askedForIt(access))) throw unknownRun()
  return access
}

/** The run as it is once its agent's lock is held. */
export async function findAndLockRun(studio: Studio, tx: Tx, actor: Actor, id: string): Promise<RunAccess<RunRow>> {
  await lockAgents(tx, [(await findRun(studio, tx, actor, id)).run.agentId])
  return findRun(studio, tx, actor, id)
}
