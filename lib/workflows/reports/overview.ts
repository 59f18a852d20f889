import { omit } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import { DAY, later, toIso } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Db } from '@/lib/db/client'
import { withVisibleMissions } from '@/lib/subjects/access/missions'
import { budgetResetsAt } from '@/lib/subjects/agents/budget'
import { NOT_A_DRAFT } from '@/lib/subjects/agents/rules'
import { visibleTo } from '@/lib/subjects/schedules/find'
import { budgetDayOf } from '@/lib/workflows/history/agent-needs'
import { listRuns } from '@/lib/workflows/history/list'
import { selectAgentTokens } from '@/lib/workflows/history/sql'
import { findComingUp } from './coming-up'
import { findLatestResults } from './latest-results'
import { findNeeds } from './needs'
import { countOutages } from './outages'
import type { OverviewPeriod } from './overview-periods'
import type { Overview, OverviewQuery } from './schemas'
import { getRunTotals } from './totals'
import { findLastVisit } from './visits'

const SHOWN = 6
const DAYS = { '24h': 1, '7d': 7, '30d': 30 }

export async function getOverview(
  studio: Studio,
  caller: Actor,
  { timezone, period }: OverviewQuery,
): Promise<Overview> {
  const { db, clock } = studio
  const now = clock.now()
  const actor = await withVisibleMissions(db, caller)
  const [tokens, { name, from }] = await Promise.all([
    budgetDayOf(studio, actor).then((day) => selectAgentTokens(db, day, SHOWN)),
    startOf(db, actor, period, now),
  ])
  const [needs, lastDay, states, latestRuns, next, latestResults, outages, pruned] = await Promise.all([
    findNeeds(studio, actor, tokens),
    getRunTotals(studio, actor, { from, timezone }),
    db.schedule.groupBy({ by: ['state'], where: visibleTo(actor), _count: true }),
    listRuns(studio, actor, { limit: SHOWN }),
    findComingUp(studio, actor, SHOWN),
    findLatestResults(studio, actor, SHOWN),
    countOutages(db, actor, from),
    db.prunedHistory.findFirst({ where: { workspaceId: actor.workspaceId, through: { gte: from } } }),
  ])
  const countOf = (wanted: string): number => states.find(({ state }) => state === wanted)?._count ?? 0
  const { totalUsed = 0 } = tokens[0] ?? {}
  return {
    firstStep: states.length > 0 ? null : await firstStep(db, actor),
    schedules: { active: countOf('active'), paused: countOf('paused') },
    needs,
    period: { name, from: from.toISOString(), prunedThrough: toIso(pruned?.through ?? null) },
    lastDay,
    outages,
    latestResults,
    latestRuns: latestRuns.items,
    next,
    tokensToday: {
      total: totalUsed,
      resetsAt: budgetResetsAt(now).toISOString(),
      agents: tokens.map((agent) => omit(agent, ['totalUsed', 'nearCount'])),
    },
  }
}

/** Somebody with no earlier visit gets a week, so that a Monday shows the weekend. */
async function startOf(
  db: Db,
  actor: Actor,
  name: OverviewPeriod,
  now: Date,
): Promise<{ name: OverviewPeriod; from: Date }> {
  if (name !== 'visit') return { name, from: later(now, -DAYS[name] * DAY) }
  const from = await findLastVisit(db, actor, now)
  return from ? { name, from } : startOf(db, actor, '7d', now)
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
