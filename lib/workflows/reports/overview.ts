import { omit } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import { DAY, later } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Db } from '@/lib/db/client'
import { budgetResetsAt } from '@/lib/subjects/agents/budget'
import { NOT_A_DRAFT } from '@/lib/subjects/agents/rules'
import { visibleTo } from '@/lib/subjects/schedules/find'
import { budgetDayOf } from '@/lib/workflows/history/agent-needs'
import { listRuns } from '@/lib/workflows/history/list'
import { selectAgentTokens } from '@/lib/workflows/history/sql'
import { findComingUp } from './coming-up'
import { findNeeds } from './needs'
import type { Overview } from './schemas'
import { getRunTotals } from './totals'

const SHOWN = 6

export async function getOverview(studio: Studio, actor: Actor, { timezone }: { timezone: string }): Promise<Overview> {
  const { db, clock } = studio
  const now = clock.now()
  const tokens = await selectAgentTokens(db, await budgetDayOf(studio, actor), SHOWN)
  const [needs, lastDay, states, latestRuns, next] = await Promise.all([
    findNeeds(studio, actor, tokens),
    getRunTotals(studio, actor, { from: later(now, -DAY), timezone }),
    db.schedule.groupBy({ by: ['state'], where: visibleTo(actor), _count: true }),
    listRuns(studio, actor, { limit: SHOWN }),
    findComingUp(studio, actor, SHOWN),
  ])
  const countOf = (wanted: string): number => states.find(({ state }) => state === wanted)?._count ?? 0
  const { totalUsed = 0 } = tokens[0] ?? {}
  return {
    firstStep: states.length > 0 ? null : await firstStep(db, actor),
    schedules: { active: countOf('active'), paused: countOf('paused') },
    needs,
    lastDay,
    latestRuns: latestRuns.items,
    next,
    tokensToday: {
      total: totalUsed,
      resetsAt: budgetResetsAt(now).toISOString(),
      agents: tokens.map((agent) => omit(agent, ['totalUsed', 'nearCount'])),
    },
  }
}

async function firstStep(db: Db, { workspaceId }: Actor): Promise<Overview['firstStep']> {
  const best = await db.agent.findFirst({
    where: { workspaceId, ...NOT_A_DRAFT },
    select: { schedulable: true },
    orderBy: { schedulable: 'desc' },
  })
  if (!best) return 'noAgent'
  return best.schedulable ? 'noSchedule' : 'noSchedulable'
}
