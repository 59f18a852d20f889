import type { Actor } from '@/lib/base/actor'
import { startOfUtcDay } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Prisma } from '@/lib/db/client'
import { visibleMissionIds } from '@/lib/subjects/access/missions'
import type { AgentNeed } from '@/lib/subjects/agents/schemas'
import { visibleTo } from '@/lib/subjects/schedules/find'
import { NEAR_BUDGET } from '@/lib/subjects/workspace/caps'
import { type BudgetDay, selectIdsNearBudget } from './sql'

/** The agents that the overview counts under a need. */
export async function whereNeeding(studio: Studio, actor: Actor, need: AgentNeed): Promise<Prisma.AgentWhereInput> {
  if (need === 'unreachable') return whereUnreachable(actor)
  return { id: { in: await selectIdsNearBudget(studio.db, await budgetDayOf(studio, actor)) } }
}

export async function budgetDayOf({ db, clock, settings }: Studio, actor: Actor): Promise<BudgetDay> {
  return {
    workspaceId: actor.workspaceId,
    missionIds: await visibleMissionIds(db, actor),
    day: startOfUtcDay(clock.now()),
    systemBudget: settings.limits.maxTokensPerDay,
    nearShare: NEAR_BUDGET,
  }
}

/** Only agents with an active schedule that the actor can see count. The others show only on the Agents page. */
export function whereUnreachable(actor: Actor): Prisma.AgentWhereInput {
  return {
    workspaceId: actor.workspaceId,
    reachable: false,
    enabled: true,
    schedules: { some: { ...visibleTo(actor), state: 'active' } },
  }
}
