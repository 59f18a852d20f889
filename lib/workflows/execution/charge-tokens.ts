import { sumBy } from 'es-toolkit'
import { startOfUtcDay } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { type Agent, Prisma, type Tx } from '@/lib/db/client'
import { effectiveLimits, type Limits } from '@/lib/subjects/agents/limits'
import { raiseAlerts } from '@/lib/subjects/alerts/raise'
import { askToStop } from '@/lib/subjects/runs/life/stop'
import { selectRuns } from '@/lib/subjects/runs/sql'
import { NEAR_BUDGET } from '@/lib/subjects/workspace/caps'
import { saveRunChanges } from './save-changes'

/** Adds tokens to runs and to the agent's day. Once that spends the budget, its jobs are asked to stop. */
export async function chargeTokens(
  studio: Studio,
  tx: Tx,
  agent: Pick<Agent, 'id' | 'workspaceId' | keyof Limits>,
  charges: { runId: string; tokens: number }[],
  now: Date,
): Promise<void> {
  if (charges.length === 0) return
  await tx.$executeRaw`
    UPDATE runs SET tokens = coalesce(runs.tokens, 0) + charged.tokens
    FROM (
      SELECT "runId", sum(tokens) AS tokens
      FROM json_to_recordset(${JSON.stringify(charges)}::json) AS charge("runId" uuid, tokens float) GROUP BY 1) charged
    WHERE id = charged."runId"`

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
  // A suspended job uses no tokens, and does not go on until the budget allows.
  const underWay = await selectRuns(
    tx,
    Prisma.sql`open AND "agentId" = ${agent.id}::uuid AND state IN ('starting', 'running') AND "stopReason" IS NULL
      AND "suspendedAt" IS NULL`,
  )
  const changes = underWay.map((run) => ({ run, patch: askToStop(run, 'token_budget', now) }))
  await saveRunChanges(studio, tx, changes, now)
}
