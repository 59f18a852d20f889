import { groupBy, sumBy } from 'es-toolkit'
import { raiseAlerts } from '@/lib/alerts/raise'
import type { Studio } from '@/lib/core/studio'
import { DAY, later, startOfUtcDay } from '@/lib/core/time'
import { type Agent, Prisma, type TokenDay, type Tx } from '@/lib/db/client'
import { patchRows } from '@/lib/db/sql/rows'
import { selectRuns, selectRunsById } from '@/lib/db/sql/runs'
import { saveRunChanges } from '@/lib/engine/changes'
import { askToStop } from '@/lib/runs/life/stop'
import { effectiveLimits, type Limits, NEAR_BUDGET } from './limits'

export function budgetResetsAt(now: Date): Date {
  return later(startOfUtcDay(now), DAY)
}

/** By agent id. An agent that has used nothing today is left out. */
export async function tokenDaysOf(db: Tx, agentIds: string[], now: Date): Promise<Map<string, TokenDay>> {
  const days = await db.tokenDay.findMany({ where: { agentId: { in: agentIds }, day: startOfUtcDay(now) } })
  return new Map(days.map((day) => [day.agentId, day]))
}

export function isSpent({ tokens, shortOf }: TokenDay, budget: number): boolean {
  return Math.max(tokens, shortOf ?? 0) >= budget
}

/** Adds tokens to runs and to the agent's day. Once that spends the budget, its jobs are asked to stop. */
export async function chargeTokens(
  studio: Studio,
  tx: Tx,
  agent: Pick<Agent, 'id' | 'workspaceId' | keyof Limits>,
  charges: { runId: string; tokens: number }[],
  now: Date,
): Promise<void> {
  if (charges.length === 0) return
  const byRun = groupBy(charges, ({ runId }) => runId)
  const runs = await selectRunsById(tx, Object.keys(byRun))
  const totals = runs.map(({ id, tokens }) => ({
    id,
    tokens: (tokens ?? 0) + sumBy(byRun[id] ?? [], (charge) => charge.tokens),
  }))
  await patchRows(tx, 'runs', totals)

  const charged = sumBy(charges, ({ tokens }) => tokens)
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
  if (tokens < budget) return
  const underWay = await selectRuns(
    tx,
    Prisma.sql`open AND "agentId" = ${agent.id}::uuid AND state IN ('starting', 'running') AND "stopReason" IS NULL`,
  )
  const changes = underWay.map((run) => ({ run, patch: askToStop(run, 'token_budget', now) }))
  await saveRunChanges(studio, tx, changes, now)
}
