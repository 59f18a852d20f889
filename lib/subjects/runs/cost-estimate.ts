import { meanBy } from 'es-toolkit'
import { z } from 'zod'
import { DAY, later } from '@/lib/base/time'
import type { Prisma, Tx } from '@/lib/db/client'
import { viewCost } from './cost'

const SAMPLED_RUNS = 50
const SAMPLED_AGE = 60 * DAY

export const costEstimateSchema = z.object({
  basis: z.enum(['trial', 'schedule', 'agent']).nullable().describe('Whose runs it goes by. Null when there are none'),
  pricedRuns: z.int().describe('How many runs were averaged'),
  unpricedRuns: z.int().describe('How many more were left out, since their cost is unknown'),
  costPerJob: z.number().nullable().describe('In dollars. Null when no run has a price'),
  cost: z.number().nullable().describe('Of all the jobs'),
})

export type CostEstimate = z.output<typeof costEstimateSchema>

/** Where to look for runs like the coming ones. The caller must have checked that its user may see these. */
export interface Precedents {
  trialId?: string
  scheduleId?: string
  agentId?: string
  /** Only the agent's runs in these missions count. Without them, all do. */
  missionIds?: string[] | null
}

/**
 * What a number of jobs should cost, going by a trial that succeeded, or else by the schedule's recent runs, or else
 * by the agent's. It takes the mean, since a few dear runs weigh on a bill, and counts failures, since they cost too.
 */
export async function estimateCost(db: Tx, precedents: Precedents, jobs: number, now: Date): Promise<CostEstimate> {
  const { trialId, scheduleId, agentId, missionIds } = precedents
  const recent = { dueAt: { gte: later(now, -SAMPLED_AGE) }, open: false, startedAt: { not: null } }
  const bases: [CostEstimate['basis'], Prisma.RunWhereInput | '' | undefined][] = [
    ['trial', trialId && { id: trialId, state: 'succeeded' }],
    ['schedule', scheduleId && { scheduleId, ...recent }],
    ['agent', agentId && { agentId, ...recent }],
  ]
  for (const [basis, where] of bases) {
    if (!where) continue
    const select = { missionId: true, state: true, cost: true, usageCost: true, unpricedTokens: true } as const
    const latest = await db.run.findMany({ where, select, orderBy: { dueAt: 'desc' }, take: SAMPLED_RUNS })
    // They are sifted here, since a query for a member's few could read all the runs of a busy agent.
    const seen = basis === 'agent' ? latest.filter(({ missionId }) => missionIds?.includes(missionId) ?? true) : latest
    // A run that was cut off before it spent anything says nothing of the next one's cost.
    const runs = seen.filter((run) => run.state === 'succeeded' || viewCost(run).cost !== 0)
    if (runs.length === 0) continue
    const priced = runs.map(viewCost).filter(({ cost, unpricedTokens }) => cost !== null && unpricedTokens === 0)
    const costPerJob = priced.length > 0 ? meanBy(priced, ({ cost }) => cost ?? 0) : null
    const cost = costPerJob && Number((costPerJob * jobs).toPrecision(12))
    return { basis, pricedRuns: priced.length, unpricedRuns: runs.length - priced.length, costPerJob, cost }
  }
  return { basis: null, pricedRuns: 0, unpricedRuns: 0, costPerJob: null, cost: null }
}
