import { groupBy, sumBy } from 'es-toolkit'
import { startOfUtcDay } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { type Agent, Prisma, type Tx } from '@/lib/db/client'
import { anyOf, patchRows, selectRows } from '@/lib/db/rows'
import { effectiveLimits, type Limits } from '@/lib/subjects/agents/limits'
import { raiseAlerts } from '@/lib/subjects/alerts/raise'
import { afterCharge, CHARGED_COLUMNS, type Charge, type ChargedRow, costOf } from '@/lib/subjects/runs/cost'
import { askToStop } from '@/lib/subjects/runs/life/stop'
import type { RunRow } from '@/lib/subjects/runs/row'
import { selectRuns } from '@/lib/subjects/runs/sql'
import { NEAR_BUDGET } from '@/lib/subjects/workspace/caps'
import { carryCosts } from '@/lib/workflows/history/carry-costs'
import { chargeCaps } from './charge-caps'
import { saveRunChanges } from './save-changes'

type ChargedAgent = Pick<Agent, 'id' | 'workspaceId' | keyof Limits>
type Costed = Pick<RunRow, 'id' | 'agentId' | 'workspaceId' | 'missionId' | 'cost' | 'usageCost'>

/**
 * Adds model calls or usage records to their runs, and counts them against every budget and cap. Returns whether any
 * job was asked to stop. The agents must be locked, and a transaction charges only once.
 */
export async function chargeRuns(
  studio: Studio,
  tx: Tx,
  agents: ChargedAgent[],
  charges: (Charge & { runId: string })[],
  now: Date,
): Promise<boolean> {
  if (charges.length === 0) return false
  const byRun = groupBy(charges, ({ runId }) => runId)
  const runs = await selectRows<ChargedRow>(tx, 'runs', CHARGED_COLUMNS, anyOf('id', Object.keys(byRun)))
  const changes = runs.map((before) => ({ before, after: (byRun[before.id] ?? []).reduce(afterCharge, before) }))
  await patchRows(
    tx,
    'runs',
    changes.map(({ after: { id, tokens, usageCost, unpricedTokens, modelUsage } }) => ({
      id,
      ...{ tokens, usageCost, unpricedTokens, modelUsage },
    })),
  )

  let stopped = false
  for (const agent of agents) {
    const own = runs.flatMap(({ id, agentId }) => (agentId === agent.id ? (byRun[id] ?? []) : []))
    const tokens = sumBy(own, (charge) => charge.tokens ?? 0)
    if (tokens > 0 && (await chargeDay(studio, tx, agent, tokens, now))) stopped = true
  }
  return (await chargeCosts(studio, tx, changes, now)) || stopped
}

/**
 * Counts the changes to runs' costs, which are stored already, against the caps. A run that has reached its own cap is
 * asked to stop, and so are these agents' jobs under a monthly cap that is spent. Other agents are not locked, so
 * their jobs are stopped when they next spend.
 */
export async function chargeCosts(
  studio: Studio,
  tx: Tx,
  changes: { before: Costed; after: Costed }[],
  now: Date,
): Promise<boolean> {
  const spendings = changes
    .map(({ before, after }) => ({ ...after, cost: costOf(after).sub(costOf(before)) }))
    .filter(({ cost }) => !cost.isZero())
  if (spendings.length === 0) return false
  await carryCosts(tx, changes, now)
  const spentIds = await chargeCaps(tx, spendings, now)
  const agentIds = new Set(spendings.map(({ agentId }) => agentId))
  const overCap = Prisma.sql`${anyOf('agentId', agentIds)} AND (
    ${anyOf('workspaceId', spentIds)} OR ${anyOf('missionId', spentIds)}
    OR coalesce(cost, "usageCost") >= (SELECT "maxCostPerRun" FROM agents WHERE id = "agentId"))`
  return stopJobs(studio, tx, overCap, 'cost_budget', now)
}

async function chargeDay(studio: Studio, tx: Tx, agent: ChargedAgent, charged: number, now: Date): Promise<boolean> {
  const agentId_day = { agentId: agent.id, day: startOfUtcDay(now) }
  const { tokens } = await tx.tokenDay.upsert({
    where: { agentId_day },
    create: { ...agentId_day, tokens: charged },
    update: { tokens: { increment: charged } },
  })

  const budget = effectiveLimits(agent, studio.settings).maxTokensPerDay
  const crossed = (level: number): boolean => tokens - charged < level && tokens >= level
  if (crossed(budget) || crossed(budget * NEAR_BUDGET)) {
    const kind = tokens >= budget ? 'budget_spent' : 'budget_near'
    await raiseAlerts(tx, now, [{ kind, workspaceId: agent.workspaceId, agentId: agent.id }])
  }
  return tokens >= budget && stopJobs(studio, tx, anyOf('agentId', [agent.id]), 'token_budget', now)
}

async function stopJobs(
  studio: Studio,
  tx: Tx,
  condition: Prisma.Sql,
  reason: 'token_budget' | 'cost_budget',
  now: Date,
): Promise<boolean> {
  // A suspended job spends nothing, and is judged again when it goes on.
  const underWay = await selectRuns(
    tx,
    Prisma.sql`open AND state IN ('starting', 'running') AND "stopReason" IS NULL AND "suspendedAt" IS NULL
      AND ${condition}`,
  )
  if (underWay.length === 0) return false
  const changes = underWay.map((run) => ({ run, patch: askToStop(run, reason, now) }))
  await saveRunChanges(studio, tx, changes, now)
  return true
}
