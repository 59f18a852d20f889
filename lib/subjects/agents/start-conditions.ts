import { startOfUtcDay } from '@/lib/base/time'
import type { DrivenAgent } from '@/lib/context/driver'
import type { Studio } from '@/lib/context/studio'
import { type Agent, Prisma, type Tx } from '@/lib/db/client'
import { HAS_NAMED_PROVIDER } from '@/lib/subjects/providers/sql'
import { spentCapsColumn } from '@/lib/subjects/workspace/cap-sql'
import { effectiveLimits, type Limits } from './limits'
import type { StartConditions } from './start-guards'

export type CalledAgent = DrivenAgent & Pick<Agent, 'reachable'> & { workspaceSlug: string }

type Guarded = Omit<StartConditions, 'ready' | 'limits'> &
  Pick<Agent, 'id' | 'kind' | keyof Limits> & { hasNamedProvider: boolean | null }

export type StoredConditions = CalledAgent & Guarded

/** The columns of `CalledAgent`, from `agents a` and `workspaces w`. */
export const CALLED_AGENT = Prisma.sql`
  a.id, a."workspaceId", a.slug, a.kind, a.schedulable, a."controllerUrl", a."sealedKey", a."syncAction", a."canStop",
  a."offersOutputs", a."sealedEndpoint", a.address, a."honoursKey", a.reachable, w.slug AS "workspaceSlug"`

/** The columns of `StoredConditions`, from the same tables. */
export function conditionColumns(now: Date): Prisma.Sql {
  return Prisma.sql`${CALLED_AGENT}, ${guardColumns(now)}`
}

function guardColumns(now: Date): Prisma.Sql {
  return Prisma.sql`a.startable, a.enabled, w."frozenAt", w."frozenUntil",
    a."maxActionsPerMinute", a."maxTokensPerDay", a."maxConcurrentTasks", ${HAS_NAMED_PROVIDER} AS "hasNamedProvider",
    coalesce((SELECT greatest(tokens, "shortOf") FROM token_days
      WHERE "agentId" = a.id AND day = ${startOfUtcDay(now)}), 0) AS "tokensToday",
    ${spentCapsColumn(now)} AS "spentCaps"`
}

/** Adds what comes from Studio's settings rather than from the database. */
export function completeConditions<Row extends Guarded>(studio: Studio, agent: Row): Row & StartConditions {
  const ready = agent.kind !== 'builtin' || (agent.hasNamedProvider ?? studio.settings.ai !== undefined)
  return { ...agent, limits: effectiveLimits(agent, studio.settings), ready }
}

/** Returns a look-up by agent id. Unlike admission, it counts no runs, so it is cheap enough for any page. */
export async function loadStartConditions(
  studio: Studio,
  tx: Tx,
  agentIds: string[],
  now: Date,
): Promise<(agentId: string) => StartConditions> {
  const agents = await tx.$queryRaw<Guarded[]>`
    SELECT a.id, a."workspaceId", a.kind, a.schedulable, ${guardColumns(now)}
    FROM agents a JOIN workspaces w ON w.id = a."workspaceId"
    WHERE a.id = ANY(${[...new Set(agentIds)]}::uuid[])`
  const conditions = new Map(agents.map((agent) => [agent.id, completeConditions(studio, agent)]))
  return (agentId) => conditions.get(agentId) as StartConditions
}
