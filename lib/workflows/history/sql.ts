import { Prisma, type Tx } from '@/lib/db/client'
import { anyOf } from '@/lib/db/rows'
import type { RunRow } from '@/lib/subjects/runs/row'

/** How many runs match, and the newest few. */
export async function sampleRuns(
  tx: Tx,
  condition: Prisma.Sql,
  size: number,
): Promise<{ count: number; ids: string[] }> {
  const [sample] = await tx.$queryRaw<[{ count: number; ids: string[] }]>`
    SELECT count(*)::int AS count, coalesce((array_agg(id ORDER BY "dueAt" DESC, id DESC))[:${size}::int]::text[], '{}') AS ids
    FROM runs WHERE ${condition}`
  return sample
}

export type NamedRun = Pick<RunRow, 'id' | 'reason' | 'detail' | 'waitsFor' | 'dueAt'> & { name: string }

/** Newest first, each under its schedule's name, or else its agent's. */
export function selectNamedRuns(tx: Tx, ids: string[]): Promise<NamedRun[]> {
  return tx.$queryRaw`
    SELECT runs.id, reason, detail, "waitsFor", "dueAt", coalesce(schedules.name, agents."displayName") AS name
    FROM runs JOIN agents ON agents.id = "agentId" LEFT JOIN schedules ON schedules.id = "scheduleId"
    WHERE runs.id = ANY(${ids}::uuid[]) ORDER BY "dueAt" DESC, runs.id`
}

export interface AgentTokens {
  name: string
  displayName: string
  used: number
  budget: number
  spent: boolean
  near: boolean
  /** These two are totals over all the agents, so they are the same on every row. */
  totalUsed: number
  nearCount: number
}

/** One UTC day of a workspace's agents, or of those that have schedules in these missions. */
export interface BudgetDay {
  workspaceId: string
  missionIds: string[] | null
  day: Date
  systemBudget: number
  /** The share of its budget from which an agent is near it. */
  nearShare: number
}

function budgetsSql({ workspaceId, missionIds, day, systemBudget, nearShare }: BudgetDay): Prisma.Sql {
  const scheduled = missionIds
    ? Prisma.sql`id IN (SELECT "agentId" FROM schedules WHERE ${anyOf('missionId', missionIds)} AND "deletedAt" IS NULL)`
    : Prisma.sql`true`
  return Prisma.sql`
    FROM agents JOIN token_days ON "agentId" = id AND day = ${day},
      LATERAL (SELECT coalesce("maxTokensPerDay", ${systemBudget}::int) AS budget) effective,
      LATERAL (SELECT greatest(tokens, "shortOf") >= budget AS spent) verdict,
      LATERAL (SELECT spent OR tokens >= budget * ${nearShare}::float AS near) warning
    WHERE "workspaceId" = ${workspaceId}::uuid AND tokens > 0 AND ${scheduled}`
}

/** The agents that have used the greatest share of their budget. */
export function selectAgentTokens(tx: Tx, day: BudgetDay, limit: number): Promise<AgentTokens[]> {
  return tx.$queryRaw`
    SELECT slug AS name, "displayName", tokens AS used, budget, spent, near, sum(tokens) OVER () AS "totalUsed",
      (count(*) FILTER (WHERE near) OVER ())::int AS "nearCount"
    ${budgetsSql(day)} ORDER BY spent DESC, tokens / budget DESC, slug LIMIT ${limit}`
}

export async function selectIdsNearBudget(tx: Tx, day: BudgetDay): Promise<string[]> {
  const [{ ids }] = await tx.$queryRaw<[{ ids: string[] }]>`
    SELECT coalesce(array_agg(id::text), '{}') AS ids ${budgetsSql(day)} AND near`
  return ids
}
