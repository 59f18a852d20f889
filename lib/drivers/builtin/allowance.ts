import { later, MINUTE, SECOND, startOfUtcDay } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { isOutage } from '@/lib/db/outage'
import { recordActions } from '@/lib/subjects/agents/actions'
import { tokenDaysOf } from '@/lib/subjects/agents/budget'
import { effectiveLimits } from '@/lib/subjects/agents/limits'
import { raiseAlerts } from '@/lib/subjects/alerts/raise'
import { chargeTokens } from '@/lib/workflows/execution/charge-tokens'
import { INTERRUPTED, JobEnded, outOfTokens, STOPPED } from './ending'
import { type JobKey, type Locked, withAgentLocked } from './jobs'
import { selectJobStatuses } from './sql'

export const MAX_OUTPUT_TOKENS = 8192
/** A model call that may write fewer tokens than this is not worth the cost of its input. */
const MIN_OUTPUT_TOKENS = 16
/** With more of the budget left than this, a job that runs out is too large, and smaller ones may still fit. */
const LAST_SHARE = 0.1
const LOOK_AGAIN_MS = SECOND

/** What a job may spend. Each method waits as long as it must, and throws `JobEnded` if the job is not to go on. */
export interface Allowance {
  /** Reserves tokens for one model call, and returns the most that the call may write. */
  reserve(inputTokens: number, maxOutputTokens: number): Promise<number>
  /** Replaces the reservation by what the call cost. */
  settle(tokens: number): Promise<void>
  /** Counts one tool call against the agent's rate. */
  takeAction(): Promise<void>
}

/** A result, or the time at which to try again. */
type Outcome = number | null | JobEnded | Date

export function createAllowance(studio: Studio, job: JobKey, signal: AbortSignal): Allowance {
  const { clock } = studio

  async function insist<Found extends Outcome>(
    ask: (locked: Locked) => Promise<Found>,
  ): Promise<Exclude<Found, JobEnded | Date>> {
    for (;;) {
      const outcome = await withAgentLocked(studio, job.agentId, ask).catch((error: unknown) => {
        if (isOutage(error)) return later(clock.now(), LOOK_AGAIN_MS)
        throw error
      })
      // Returned rather than thrown, so that the transaction commits.
      if (outcome instanceof JobEnded) throw outcome
      if (!(outcome instanceof Date)) return outcome as Exclude<Found, JobEnded | Date>
      await clock.until(outcome, signal)
      signal.throwIfAborted()
    }
  }

  return {
    reserve: (inputTokens, maxOutputTokens) =>
      insist(
        async (locked) =>
          (await objection(locked, job)) ?? reserveTokens(studio, locked, job, inputTokens, maxOutputTokens),
      ),
    async settle(tokens) {
      await insist((locked) => settleTokens(studio, locked, job, tokens))
    },
    async takeAction() {
      await insist(async (locked) => (await objection(locked, job)) ?? countAction(studio, locked))
    },
  }
}

async function objection({ tx }: Locked, { runId }: JobKey): Promise<JobEnded | null> {
  const [status] = await selectJobStatuses(tx, [runId])
  if (!status) return new JobEnded(INTERRUPTED)
  return status.stopWanted ? new JobEnded(STOPPED) : null
}

async function reserveTokens(
  studio: Studio,
  locked: Locked,
  { runId }: JobKey,
  inputTokens: number,
  maxOutputTokens: number,
): Promise<number | JobEnded | Date> {
  const { tx, agent, now } = locked
  const used = (await tokenDaysOf(tx, [agent.id], now)).get(agent.id)?.tokens ?? 0
  const budget = effectiveLimits(agent, studio.settings).maxTokensPerDay
  const left = Math.max(0, Math.floor(budget - used))
  const needed = inputTokens + MIN_OUTPUT_TOKENS
  if (left < needed) {
    if (left > 0 && left <= budget * LAST_SHARE) await closeDay(locked, budget)
    return outOfTokens({ key: 'builtin.tokensShort', values: { needed, left } })
  }

  const { _sum: others } = await tx.builtinJob.aggregate({
    where: { agentId: agent.id, runId: { not: runId } },
    _sum: { reservedTokens: true },
  })
  // Other jobs usually return much of what they reserved, so waiting for them is better than cutting the reply short.
  const reservedTokens = Math.min(left, inputTokens + maxOutputTokens)
  if (reservedTokens > left - (others.reservedTokens ?? 0)) return later(now, LOOK_AGAIN_MS)
  await tx.builtinJob.updateMany({ where: { runId }, data: { reservedTokens } })
  return reservedTokens - inputTokens
}

/**
 * Marks the day's budget as spent. Reservations never quite reach it, so without this every later slot would start a
 * job that cannot make a call.
 */
async function closeDay({ tx, agent, now }: Locked, budget: number): Promise<void> {
  const { count } = await tx.tokenDay.updateMany({
    where: { agentId: agent.id, day: startOfUtcDay(now), OR: [{ shortOf: null }, { shortOf: { lt: budget } }] },
    data: { shortOf: budget },
  })
  if (count > 0)
    await raiseAlerts(tx, now, [{ kind: 'budget_spent', workspaceId: agent.workspaceId, agentId: agent.id }])
}

async function settleTokens(
  studio: Studio,
  { tx, agent, now }: Locked,
  { runId }: JobKey,
  tokens: number,
): Promise<null> {
  // With no reservation left, the call has been charged already.
  const { count } = await tx.builtinJob.updateMany({
    where: { runId, reservedTokens: { gt: 0 } },
    data: { reservedTokens: 0 },
  })
  if (count > 0) await chargeTokens(studio, tx, agent, [{ runId, tokens }], now)
  return null
}

async function countAction(studio: Studio, { tx, agent, now }: Locked): Promise<Date | null> {
  const inTheWay = await tx.agentAction.findFirst({
    where: { agentId: agent.id, at: { gt: later(now, -MINUTE), lte: later(now, MINUTE) } },
    orderBy: { at: 'desc' },
    skip: effectiveLimits(agent, studio.settings).maxActionsPerMinute - 1,
  })
  if (inTheWay) return later(inTheWay.at, MINUTE)
  await recordActions(tx, [agent.id], now)
  return null
}
