import { groupBy, partition } from 'es-toolkit'
import { latest } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { lockAgents } from '@/lib/subjects/agents/lock'
import { beginStarts, preapproveStarts } from '@/lib/subjects/agents/preapproved-starts'
import type { CalledAgent } from '@/lib/subjects/agents/start-conditions'
import { obstacleTo } from '@/lib/subjects/agents/start-guards'
import { hasRoomFor } from '@/lib/subjects/runs/admission'
import { openGates } from '@/lib/subjects/runs/gates'
import { beginAttempt, nextAttempt } from '@/lib/subjects/runs/life/attempt'
import { requireReadable } from '@/lib/subjects/runs/readable'
import type { AgentRow, Decision, RunChange } from '@/lib/subjects/runs/row'
import { selectAttemptRows } from '@/lib/subjects/runs/sql'
import { isAdmitted } from '@/lib/subjects/runs/states'
import { saveRunChanges } from '@/lib/workflows/execution/save-changes'
import { withPlaceholderValues } from './placeholders'
import { type RunToStart, selectRunsToStart } from './sql'

/** The runs that one node starts together, at one instant. */
export interface Burst {
  id: string
  at: Date
}

/** A run that a delivery lists. It is ignored if its row now carries another delivery's id. */
export interface Candidate extends AgentRow {
  deliveryId: string
  /** Whether the agent has just been asked about the job that this run would overlap. */
  asked?: true
}

/** A start that has passed every guard. */
export interface Claim extends RunChange<RunToStart> {
  candidate: Candidate
  agent: CalledAgent
}

/** A run that would overlap the runs `ahead`. Their agent is asked whether they have ended before it is skipped. */
export interface Blocked {
  candidate: Candidate
  ahead: AgentRow[]
}

export interface Claimed {
  claims: Claim[]
  blocked: Blocked[]
  /** When the starts began, by `performance.now()`. Null before the instant, when they are only pre-approved. */
  begunMs: number | null
}

/**
 * Checks every guard under the agents' locks, and pre-approves the runs that pass. Before the burst's instant it
 * changes no run's state. From that instant on, it also begins those runs, and stores the others as skipped or waiting.
 */
export async function claimRuns(studio: Studio, tx: Tx, burst: Burst, candidates: Candidate[]): Promise<Claimed> {
  await lockAgents(
    tx,
    candidates.map(({ agentId }) => agentId),
  )
  const now = studio.clock.now()
  const startAt = latest(now, burst.at)
  const { decided, blocked } = await decide(studio, tx, candidates, startAt)
  const [passed, others] = partition(decided, ({ patch }) => Boolean(patch.attemptAt))
  const claims = await withPlaceholderValues(tx, passed, startAt)
  await preapproveStarts(tx, burst.id, claims)
  if (now < burst.at) return { claims, blocked: [], begunMs: null }
  await saveRunChanges(studio, tx, others, now)
  const agentIds = claims.map(({ run }) => run.agentId)
  if (claims.length > 0) await beginStarts(tx, burst.id, now, agentIds)
  return { claims, blocked, begunMs: performance.now() }
}

async function decide(
  studio: Studio,
  tx: Tx,
  candidates: Candidate[],
  now: Date,
): Promise<{ decided: Claim[]; blocked: Blocked[] }> {
  const byRun = groupBy(candidates, ({ id }) => id)
  const candidateOf = ({ id, deliveryId }: RunToStart): Candidate =>
    byRun[id]?.find((each) => each.deliveryId === deliveryId) as Candidate
  const runs = (await selectRunsToStart(tx, Object.keys(byRun))).filter(candidateOf)
  const decided: Claim[] = []
  const blocked: Blocked[] = []
  if (runs.length === 0) return { decided, blocked }
  const gates = await openGates(studio, tx, runs, now)

  function take(run: RunToStart, decision: Decision): void {
    gates.take(run, decision.patch)
    decided.push({ run, ...decision, candidate: candidateOf(run), agent: gates.of(run.agentId) })
  }

  const admitted = new Map(runs.flatMap((run) => (run.state === 'starting' ? [[run.id, run]] : [])))
  for (const run of await selectAttemptRows(tx, [...admitted.keys()])) {
    requireReadable(run)
    const gate = gates.of(run.agentId)
    const { repeatable } = studio.drivers.of(gate)
    const conditions = { obstacle: obstacleTo(run, gate, now), hasRoom: hasRoomFor(run, gate), repeatable }
    take({ ...(admitted.get(run.id) as RunToStart), ...run }, nextAttempt(run, conditions, now))
  }

  for (const run of await gates.lineUp(runs.filter(({ state }) => state === 'planned'))) {
    const { agentId, dueAt, waitingSince, passedOverAt } = run
    const patch = gates.consider(run)
    // The job ahead may have ended without Studio knowing yet, so its agent is asked before the slot is skipped.
    const doubted = patch.reason === 'overlap' && !candidateOf(run).asked
    const ahead = doubted ? gates.ahead(run).flatMap(({ id, state }) => (isAdmitted(state) ? { id, agentId } : [])) : []
    // A run is early only if the clock stepped back after its delivery was queued.
    if (dueAt > now) take(run, { patch: {}, deliverAt: dueAt })
    else if (ahead.length > 0) blocked.push({ candidate: candidateOf(run), ahead })
    else {
      const attempt = patch.state === 'starting' && beginAttempt(0, now)
      take(run, { patch: { ...patch, ...attempt, waitingSince, passedOverAt } })
    }
  }
  return { decided, blocked }
}
