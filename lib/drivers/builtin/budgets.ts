import { sumBy } from 'es-toolkit'
import { startOfUtcDay } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { Prisma, type Tx } from '@/lib/db/client'
import { effectiveLimits } from '@/lib/subjects/agents/limits'
import { raiseAlerts } from '@/lib/subjects/alerts/raise'
import { lockMonths, selectCapMonths } from '@/lib/subjects/workspace/cap-sql'
import { chargeRuns } from '@/lib/workflows/execution/charge'
import { closeMonth } from '@/lib/workflows/execution/charge-caps'
import type { Budget } from './reservation'
import { type AgentState, type JobState, selectReservedCosts } from './sql'
import type { JobUpdate } from './updates'

const { Decimal } = Prisma

/** An update from its job's present holder. */
export interface HeldUpdate extends JobUpdate {
  agent: AgentState
  job: JobState
}

interface Settled {
  /** The runs whose reservations were replaced by a charge. */
  chargedIds: string[]
  /** Whether a charge has asked any job to stop. */
  stopped: boolean
  /** Every limit on a job's next model call. Jobs under the same limit are given the same object. */
  budgetsOf(update: HeldUpdate): Budget[]
}

/** Charges the model calls that have ended, and loads the budgets as they stand after that. The agents must be locked. */
export async function settleCalls(studio: Studio, tx: Tx, updates: HeldUpdate[], now: Date): Promise<Settled> {
  // With no reservation left, the call has been charged already.
  const charges = updates.flatMap(({ runId, agentId, charge, departure, job }) =>
    job.reservedTokens > 0 && (charge || departure)
      ? { runId, agentId, job, ...(charge ?? { tokens: job.reservedTokens, cost: job.reservedCost }) }
      : [],
  )
  const asking = updates.filter(({ next }) => next?.request.kind === 'model')
  // A request that is repeated after an outage must not wait for its own reservation.
  const released = [...charges, ...asking]

  // Agents that share a cap do not share a lock, so the months are locked too, and all in one go.
  const subjectsOf = ({ job }: { job: JobState }): string[] => [job.workspaceId, job.missionId]
  const cappedIds = asking.filter(({ job }) => job.capped).flatMap(subjectsOf)
  if (cappedIds.length > 0) await lockMonths(tx, released.flatMap(subjectsOf), now)
  const agents = [...new Set(updates.map(({ agent }) => agent))]
  const stopped = await chargeRuns(studio, tx, agents, charges, now)

  const releasedIds = released.map(({ runId }) => runId)
  const days = agents.map((agent): Budget => {
    const isOwn = ({ agentId }: { agentId: string }): boolean => agentId === agent.id
    return {
      of: 'day',
      id: agent.id,
      limit: new Decimal(effectiveLimits(agent, studio.settings).maxTokensPerDay),
      spent: new Decimal(agent.tokensToday + sumBy(charges.filter(isOwn), ({ tokens }) => tokens ?? 0)),
      reserved: new Decimal(agent.reservedTokens - sumBy(released.filter(isOwn), ({ job }) => job.reservedTokens)),
    }
  })
  const shared = new Map([...days, ...(await loadCaps(tx, cappedIds, releasedIds, now))].map((each) => [each.id, each]))
  return {
    chargedIds: charges.map(({ runId }) => runId),
    stopped,
    budgetsOf: (update) => [
      ...[...subjectsOf(update), update.agentId].flatMap((id) => shared.get(id) ?? []),
      ...capOfRun(update),
    ],
  }
}

async function loadCaps(tx: Tx, subjectIds: string[], releasedIds: string[], now: Date): Promise<Budget[]> {
  if (subjectIds.length === 0) return []
  const reserved = await selectReservedCosts(tx, releasedIds)
  return (await selectCapMonths(tx, subjectIds, now)).map(({ subjectId, workspaceId, cap, cost }) => ({
    of: subjectId === workspaceId ? 'workspace' : 'mission',
    id: subjectId,
    limit: cap,
    spent: cost,
    reserved: reserved.get(subjectId) ?? new Decimal(0),
  }))
}

function capOfRun({ runId: id, agent: { maxCostPerRun }, job }: HeldUpdate): Budget[] {
  if (maxCostPerRun === null) return []
  const [limit, spent] = [new Decimal(maxCostPerRun), new Decimal(job.usageCost ?? 0)]
  return [{ of: 'run', id, limit, spent, reserved: new Decimal(0) }]
}

/**
 * Marks a day's budget or a month's cap as spent. Reservations never quite reach it, so without this every later slot
 * would start a job that cannot make a call.
 */
export async function closeBudget(tx: Tx, { of, id, limit }: Budget, workspaceId: string, now: Date): Promise<void> {
  if (of === 'run') return
  if (of !== 'day') return closeMonth(tx, id, now)
  const budget = limit.toNumber()
  const { count } = await tx.tokenDay.updateMany({
    where: { agentId: id, day: startOfUtcDay(now), OR: [{ shortOf: null }, { shortOf: { lt: budget } }] },
    data: { shortOf: budget },
  })
  if (count > 0) await raiseAlerts(tx, now, [{ kind: 'budget_spent', workspaceId, agentId: id }])
}
