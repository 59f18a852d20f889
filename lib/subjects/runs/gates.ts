import { groupBy } from 'es-toolkit'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { recordActions } from '@/lib/subjects/agents/actions'
import { completeConditions } from '@/lib/subjects/agents/start-conditions'
import { spentCapOf } from '@/lib/subjects/workspace/caps'
import { admit, freePlaces, type Gate, runsAhead } from './admission'
import { type Sibling, selectAgentFacts, selectPreviousRuns, selectSiblings } from './admission-sql'
import { byPriority, priorityAfter } from './queue-order'
import type { RunPatch, StartRow } from './row'

/** Admits a batch of runs one after another, each seeing the places that the earlier ones took. */
export interface Gates {
  of(agentId: string): Gate
  ahead(run: StartRow): Sibling[]
  /** Sorts newly due runs by queue priority, which is loaded only for agents with too little room for them all. */
  lineUp<Run extends StartRow>(runs: Run[]): Promise<Run[]>
  /** Decides what would become of the run, without counting it against the limits. */
  consider(run: StartRow): RunPatch
  /** Counts a decision against the limits. */
  take(run: StartRow, patch: RunPatch): void
  /** Stores the manual starts that were counted, for `maxActionsPerMinute`. */
  save(): Promise<void>
}

export async function loadGates(studio: Studio, tx: Tx, agentIds: string[], now: Date): Promise<Map<string, Gate>> {
  const agents = await selectAgentFacts(tx, agentIds, now)
  return new Map(
    agents.map((agent) => {
      const resuming = agent.answeredIn?.filter((missionId) => !spentCapOf(agent, missionId)).length ?? 0
      return [agent.id, { ...completeConditions(studio, agent), resuming }]
    }),
  )
}

/** The runs' agents must be locked. */
export async function openGates(studio: Studio, tx: Tx, runs: StartRow[], now: Date): Promise<Gates> {
  const gates = await loadGates(
    studio,
    tx,
    runs.map((run) => run.agentId),
    now,
  )
  const scheduleIds = runs.flatMap((run) => (run.origin === 'schedule' && run.scheduleId ? run.scheduleId : []))
  const unfinished = scheduleIds.length > 0 ? await selectSiblings(tx, scheduleIds, now) : []
  const siblings = groupBy(unfinished, (sibling) => sibling.scheduleId ?? '')
  const siblingsOf = (run: StartRow): Sibling[] => siblings[run.scheduleId ?? ''] ?? []
  const actingAgentIds: string[] = []

  function of(agentId: string): Gate {
    const gate = gates.get(agentId)
    if (!gate) throw new Error(`No agent ${agentId}`)
    return gate
  }

  function take(run: StartRow & Pick<RunPatch, 'placeFreed'>, patch: RunPatch): void {
    const { state = run.state, reason, checkAt = null, open = true } = patch
    const gate = of(run.agentId)
    const takesPlace = run.state === 'starting' ? run.placeFreed && patch.placeFreed === false : state === 'starting'
    if (takesPlace) gate.active++
    if (state === 'queued' && reason === 'no_capacity' && run.state !== 'queued') gate.queuedForRoom++
    if (run.origin === 'schedule') {
      const others = siblingsOf(run).filter(({ id }) => id !== run.id)
      const { id, scheduleId, dueAt } = run
      siblings[scheduleId ?? ''] = open ? [...others, { id, scheduleId, dueAt, state, reason, checkAt }] : others
    } else if (takesPlace && !run.attemptCount) {
      gate.actionsLastMinute++
      actingAgentIds.push(gate.id)
    }
  }

  async function lineUp<Run extends StartRow>(due: Run[]): Promise<Run[]> {
    const contested = Object.entries(groupBy(due, ({ agentId }) => agentId)).flatMap(([agentId, some]) => {
      const gate = of(agentId)
      return gate.queuedForRoom + some.length > freePlaces(gate) ? some.map(({ id }) => id) : []
    })
    const previous = await selectPreviousRuns(tx, contested)
    const withPriority = (run: Run): Run => {
      const earlier = previous.get(run.id)
      return earlier ? { ...run, ...priorityAfter(earlier) } : run
    }
    return due.map(withPriority).sort(byPriority)
  }

  return {
    of,
    lineUp,
    take,
    ahead: (run) => runsAhead(run, siblingsOf(run), now),
    consider: (run) => admit(run, of(run.agentId), siblingsOf(run), now),
    save: () => recordActions(tx, actingAgentIds, now),
  }
}
