import { difference, groupBy, sumBy } from 'es-toolkit'
import { startOfUtcDay } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { ConversationEntry, Run, RunStep, Tx } from '@/lib/db/client'
import { recordActions } from '@/lib/subjects/agents/actions'
import { effectiveLimits } from '@/lib/subjects/agents/limits'
import { lockAgents } from '@/lib/subjects/agents/lock'
import { raiseAlerts } from '@/lib/subjects/alerts/raise'
import { chargeTokens } from '@/lib/workflows/execution/charge-tokens'
import { applyDepartures, type Departure } from './departures'
import { type AgentLoad, type CallRequest, judgeRequest, LOST, type Verdict } from './grants'
import type { JobKey } from './jobs'
import { type AgentState, type JobWrites, selectAgentStates, writeJobs } from './sql'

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
  charge?: number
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
  const byAgent = groupBy(updates, ({ agentId }) => agentId)
  await lockAgents(tx, Object.keys(byAgent))
  const now = studio.clock.now()
  const writes: JobWrites = { entries: [], steps: [], reservations: [], runs: [] }
  const verdicts = new Map<string, Verdict>()
  const actingAgentIds: string[] = []
  const departures: (JobKey & Departure)[] = []

  for (const agent of await selectAgentStates(tx, updates, now)) {
    const all = byAgent[agent.id] ?? []
    const own = all.filter(({ runId, holder }) => agent.jobs[runId]?.holder === holder)
    for (const { runId } of difference(all, own)) verdicts.set(runId, LOST)
    const load = await settleReservations(studio, tx, agent, own, writes, now)
    // The charge that spent the budget has just asked every job of the agent to stop.
    const justSpent = load.tokensToday > agent.tokensToday && load.tokensToday >= load.maxTokensPerDay

    for (const { runId, entries = [], steps = [], next, departure } of own) {
      writes.entries.push(...entries)
      writes.steps.push(...steps)
      if (departure) departures.push({ runId, agentId: agent.id, ...departure })
      if (!next) continue
      const verdict = judgeRequest(next.request, { stopWanted: agent.jobs[runId]?.stopWanted || justSpent }, load, now)
      verdicts.set(runId, verdict)
      if (verdict.kind === 'refused' && verdict.closesDay) await closeDay(tx, agent, load.maxTokensPerDay, now)
      if (verdict.kind !== 'granted') continue

      writes.steps.push(next.step)
      if (next.entry) writes.entries.push(next.entry)
      if (next.run) writes.runs.push({ id: runId, ...next.run })
      if (next.request.kind === 'model') {
        load.reservedTokens += verdict.reservedTokens
        writes.reservations.push({ runId, reservedTokens: verdict.reservedTokens })
      } else {
        load.recentActions++
        actingAgentIds.push(agent.id)
      }
    }
  }

  await recordActions(tx, actingAgentIds, now)
  await writeJobs(tx, writes)
  await applyDepartures(studio, tx, departures)
  return verdicts
}

/** Charges the model calls that have ended, and returns the agent's load after that. */
async function settleReservations(
  studio: Studio,
  tx: Tx,
  agent: AgentState,
  updates: JobUpdate[],
  writes: JobWrites,
  now: Date,
): Promise<AgentLoad> {
  const reservedBy = ({ runId }: { runId: string }): number => agent.jobs[runId]?.reservedTokens ?? 0
  // With no reservation left, the call has been charged already.
  const charges = updates
    .filter((update) => reservedBy(update) > 0 && (update.charge !== undefined || update.departure))
    .map((update) => ({ runId: update.runId, tokens: update.charge ?? reservedBy(update) }))
  // A request that is repeated after an outage must not wait for its own reservation.
  const replaced = updates.filter(({ next }) => next?.request.kind === 'model')
  await chargeTokens(studio, tx, agent, charges, now)
  writes.reservations.push(...charges.map(({ runId }) => ({ runId, reservedTokens: 0 })))
  return {
    ...effectiveLimits(agent, studio.settings),
    tokensToday: agent.tokensToday + sumBy(charges, ({ tokens }) => tokens),
    reservedTokens: agent.reservedTokens - sumBy([...charges, ...replaced], reservedBy),
    recentActions: agent.recentActions,
    oldestActionAt: agent.oldestActionAt,
  }
}

/**
 * Marks the day's budget as spent. Reservations never quite reach it, so without this every later slot would start a
 * job that cannot make a call.
 */
async function closeDay(tx: Tx, agent: AgentState, budget: number, now: Date): Promise<void> {
  const { count } = await tx.tokenDay.updateMany({
    where: { agentId: agent.id, day: startOfUtcDay(now), OR: [{ shortOf: null }, { shortOf: { lt: budget } }] },
    data: { shortOf: budget },
  })
  if (count > 0) {
    await raiseAlerts(tx, now, [{ kind: 'budget_spent', workspaceId: agent.workspaceId, agentId: agent.id }])
  }
}
