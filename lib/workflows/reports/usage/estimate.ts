import { compact, minBy } from 'es-toolkit'
import type { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import type { Studio } from '@/lib/context/studio'
import type { Mission, Tx } from '@/lib/db/client'
import { findMission, seesEverything, visibleMissionIds } from '@/lib/subjects/access/missions'
import { findAgent } from '@/lib/subjects/agents/find'
import { estimateCost } from '@/lib/subjects/runs/cost-estimate'
import { findSchedule } from '@/lib/subjects/schedules/find'
import { selectCapMonths } from '@/lib/subjects/workspace/cap-sql'
import { leftOfCap } from '@/lib/subjects/workspace/caps'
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
  const precedents = {
    trialId: trial?.id,
    scheduleId: schedule?.id,
    agentId: agent?.id ?? schedule?.agentId,
    missionIds: await visibleMissionIds(db, actor),
  }
  return { ...(await estimateCost(db, precedents, query.jobs, now)), cap: await tightestCap(db, actor, mission, now) }
}

/** Of the workspace's cap and the mission's, the one that has less left. */
async function tightestCap(db: Tx, actor: Actor, mission: Mission | null, now: Date): Promise<Estimate['cap']> {
  const months = await selectCapMonths(db, compact([actor.workspaceId, mission?.id]), now)
  const tightest = minBy(months, leftOfCap)
  if (!tightest) return null
  const of = tightest.subjectId === actor.workspaceId ? 'workspace' : 'mission'
  return { of, amount: tightest.cap.toNumber(), left: leftOfCap(tightest) }
}
