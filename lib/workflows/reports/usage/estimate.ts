import { minBy } from 'es-toolkit'
import type { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { utcMonthOf } from '@/lib/base/month'
import type { Studio } from '@/lib/context/studio'
import type { Mission, Tx } from '@/lib/db/client'
import { findMission, seesEverything } from '@/lib/subjects/access/missions'
import { findAgent } from '@/lib/subjects/agents/find'
import { estimateCost } from '@/lib/subjects/runs/cost-estimate'
import { findSchedule } from '@/lib/subjects/schedules/find'
import { findRun } from '@/lib/workflows/history/find'
import type { Estimate, estimateQuerySchema } from './schemas'

export async function getCostEstimate(
  studio: Studio,
  actor: Actor,
  query: z.output<typeof estimateQuerySchema>,
): Promise<Estimate> {
  const { db, clock } = studio
  const now = clock.now()
  const trial = query.trialId ? (await findRun(studio, db, actor, query.trialId)).run : null
  const schedule = query.scheduleId ? await findSchedule(db, actor, query.scheduleId) : null
  const agent = query.agent ? await findAgent(db, actor, query.agent) : null
  const missionId = query.missionId ?? schedule?.missionId ?? (seesEverything(actor) ? trial?.missionId : undefined)
  const mission = missionId ? await findMission(db, actor, missionId, 'missionId') : null
  const precedents = { trialId: trial?.id, scheduleId: schedule?.id, agentId: agent?.id ?? schedule?.agentId }
  return { ...(await estimateCost(db, precedents, query.jobs, now)), cap: await tightestCap(db, actor, mission, now) }
}

/** Of the workspace's cap and the mission's, the one that has less left. */
async function tightestCap(db: Tx, actor: Actor, mission: Mission | null, now: Date): Promise<Estimate['cap']> {
  const workspace = await db.workspace.findUniqueOrThrow({ where: { id: actor.workspaceId } })
  const subjects = [
    { of: 'workspace' as const, ...workspace },
    ...(mission ? [{ of: 'mission' as const, ...mission }] : []),
  ]
  const months = await db.costMonth.findMany({
    where: { subjectId: { in: subjects.map(({ id }) => id) }, month: utcMonthOf(now).from },
  })
  const caps = subjects.flatMap(({ of, id, maxCostPerMonth: cap }) => {
    const spent = months.find(({ subjectId }) => subjectId === id)?.cost ?? 0
    return cap ? { of, amount: cap.toNumber(), left: Math.max(0, cap.minus(spent).toNumber()) } : []
  })
  return minBy(caps, ({ left }) => left) ?? null
}
