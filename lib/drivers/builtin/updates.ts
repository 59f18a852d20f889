import { keyBy } from 'es-toolkit'
import type { Studio } from '@/lib/context/studio'
import type { ConversationEntry, Run, RunStep, Tx } from '@/lib/db/client'
import { recordActions } from '@/lib/subjects/agents/actions'
import { effectiveLimits } from '@/lib/subjects/agents/limits'
import { lockAgents } from '@/lib/subjects/agents/lock'
import type { Charge } from '@/lib/subjects/runs/cost'
import { closeBudget, type HeldUpdate, settleCalls } from './budgets'
import { applyDepartures, type Departure } from './departures'
import { type CallRequest, judgeRequest, LOST, type Verdict } from './grants'
import type { JobKey } from './jobs'
import { reserve } from './reservation'
import { type JobWrites, selectAgentStates, selectJobStatuses, writeJobs } from './sql'

export type StepRow = Pick<RunStep, 'runId' | 'number' | 'kind' | 'status' | 'startedAt'> & Partial<RunStep>

/**
 * What a job has done since its last update, and what it wants to do next. After an outage an update may be applied
 * twice, so one that has a charge never also reserves tokens, which the second time would be charged too.
 */
export interface JobUpdate extends JobKey {
  /** An update from any but the job's present holder changes nothing, and its request is refused. */
  holder: string | null
  entries?: ConversationEntry[]
  steps?: StepRow[]
  /** What its last model call cost. This replaces the reservation. */
  charge?: Charge
  /** The step, its entry and what it tells of the run are stored only if the call is granted. */
  next?: {
    request: CallRequest
    step: StepRow
    entry?: ConversationEntry
    run?: Pick<Run, 'promptVersion' | 'provider' | 'model'>
  }
  /**
   * Lets go of the job, which can then make no further call. What it had reserved is charged in full, since nobody can
   * tell how much of it the provider used.
   */
  departure?: Departure
}

/** Applies the updates of any number of jobs, one of each, and answers their requests by run id. */
export async function applyUpdates(studio: Studio, tx: Tx, updates: JobUpdate[]): Promise<Map<string, Verdict>> {
  await lockAgents(
    tx,
    updates.map(({ agentId }) => agentId),
  )
  const now = studio.clock.now()
  const agents = keyBy(await selectAgentStates(tx, updates, now), ({ id }) => id)
  const verdicts = new Map<string, Verdict>()
  const held: HeldUpdate[] = []
  for (const update of updates) {
    const agent = agents[update.agentId]
    const job = agent?.jobs[update.runId]
    if (agent && job?.holder === update.holder) held.push({ ...update, agent, job })
    else verdicts.set(update.runId, LOST)
  }

  const { chargedIds, stopped, budgetsOf } = await settleCalls(studio, tx, held, now)
  const runIds = held.map(({ runId }) => runId)
  const afterStops = keyBy(stopped ? await selectJobStatuses(tx, runIds) : [], ({ runId }) => runId)
  const reservations = chargedIds.map((runId) => ({ runId, reservedTokens: 0, reservedCost: null }))
  const writes: JobWrites = { entries: [], steps: [], reservations, runs: [] }
  const actingAgentIds: string[] = []

  for (const update of held) {
    const { runId, agent, job, entries = [], steps = [], next } = update
    writes.entries.push(...entries)
    writes.steps.push(...steps)
    if (!next) continue
    const { stopWanted } = afterStops[runId] ?? job
    const budgets = budgetsOf(update)
    const load = { ...agent, ...effectiveLimits(agent, studio.settings), stopWanted, budgets }
    const verdict = judgeRequest(next.request, load, now)
    verdicts.set(runId, verdict)
    if (verdict.kind === 'refused' && verdict.closes) await closeBudget(tx, verdict.closes, agent.workspaceId, now)
    if (verdict.kind !== 'granted') continue

    writes.steps.push(next.step)
    if (next.entry) writes.entries.push(next.entry)
    if (next.run) writes.runs.push({ id: runId, ...next.run })
    const { reservation } = verdict
    if (reservation) {
      reserve(budgets, reservation)
      writes.reservations.push({ runId, reservedTokens: reservation.tokens, reservedCost: reservation.cost })
    } else {
      agent.recentActions++
      actingAgentIds.push(agent.id)
    }
  }

  await recordActions(tx, actingAgentIds, now)
  await writeJobs(tx, writes)
  const departures = held.flatMap(({ runId, agentId, departure }) =>
    departure ? { runId, agentId, ...departure } : [],
  )
  await applyDepartures(studio, tx, departures)
  return verdicts
}
