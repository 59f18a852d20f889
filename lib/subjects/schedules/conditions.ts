import { groupBy } from 'es-toolkit'
import { later, SECOND } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { budgetResetsAt } from '@/lib/subjects/agents/budget'
import { loadStartConditions } from '@/lib/subjects/agents/start-conditions'
import { obstacleTo } from '@/lib/subjects/agents/start-guards'
import { capResetsAt, spentCapOf } from '@/lib/subjects/workspace/caps'
import { loadFreezes } from '@/lib/subjects/workspace/freeze-history'
import { loadDaysOff } from './days-off'
import type { Conditions, Forecastable, Obstacle } from './forecast'
import { selectRunsAhead } from './forecast-sql'
import { MAX_SPREAD_SECONDS } from './schemas'
import { loadWaits } from './waits'

/** Bounds the query. Each schedule has at most one run that is not due yet, unless the clock was once ahead. */
const MAX_RUNS_AHEAD = 50_000

/** What `forecastSlot` needs for these schedules' coming slots. */
export async function loadConditions(
  studio: Studio,
  tx: Tx,
  schedules: Forecastable[],
  now: Date,
): Promise<Required<Conditions>> {
  const all = (name: 'id' | 'agentId' | 'workspaceId'): string[] => schedules.flatMap((each) => each[name] ?? [])
  const runs = await selectRunsAhead(tx, all('id'), now, MAX_RUNS_AHEAD)
  const conditions = {
    daysOff: await loadDaysOff(tx, schedules),
    freezes: await loadFreezes(tx, all('workspaceId'), later(now, -MAX_SPREAD_SECONDS * SECOND)),
    obstacles: await loadObstacles(studio, tx, all('agentId'), now),
    runsAhead: new Map(Object.entries(groupBy(runs, ({ scheduleId }) => scheduleId))),
  }
  return { ...conditions, waits: await loadWaits(tx, schedules, conditions, now) }
}

/** Loads what forbids the starts of these agents, and those in their workspaces' missions, by admission's own rule. */
export async function loadObstacles(
  studio: Studio,
  tx: Tx,
  agentIds: string[],
  now: Date,
): Promise<Map<string, Obstacle>> {
  const obstacles = new Map<string, Obstacle>()
  const conditionsOf = await loadStartConditions(studio, tx, agentIds, now)
  for (const id of new Set(agentIds)) {
    const gate = conditionsOf(id)
    const reason = obstacleTo({ origin: 'schedule' }, { ...gate, frozenAt: null }, now)
    const spent = reason === 'cost_budget' ? spentCapOf(gate) : null
    const until = reason === 'token_budget' ? budgetResetsAt(now) : spent && capResetsAt(spent.cap, now)
    if (reason) obstacles.set(id, { reason, until })
    for (const [subjectId, cap] of Object.entries(gate.spentCaps ?? {})) {
      obstacles.set(subjectId, { reason: 'cost_budget', until: capResetsAt(cap, now) })
    }
  }
  return obstacles
}
