import type { Studio } from '@/lib/context/studio'
import { Prisma, type Tx } from '@/lib/db/client'
import { anyOf } from '@/lib/db/rows'
import type { JobReport } from '@/lib/protocol/job'
import { isEnding } from '@/lib/subjects/runs/life/report'
import { applyReportsWithin } from '@/lib/workflows/execution/pushes'
import type { JobKey } from './jobs'
import { dequeueJobs, enqueueJobs } from './queue'

/**
 * How a node lets go of a job. A report ends the run or suspends it. Without one the job goes back to the queue, unless
 * it is `takenOver` by a node that has just got it from there.
 */
export interface Departure {
  report?: JobReport
  takenOver?: true
}

/** Stores each report in the commit that lets go of its job, so that only the job's holder can make one. */
export async function applyDepartures(studio: Studio, tx: Tx, departures: (JobKey & Departure)[]): Promise<void> {
  if (departures.length === 0) return
  const runIds = departures.map(({ runId }) => runId)
  const endedIds = departures.filter(({ report }) => report && isEnding(report)).map(({ runId }) => runId)

  // A run that is to be stopped asks nobody, so its job is queued, and ended by the next node to take it.
  // One that ends before any model call is known to have cost nothing, and so is not unpriced.
  const heeded = await tx.$queryRaw<{ id: string }[]>`
    WITH lost AS (
      UPDATE run_steps SET status = 'unknown', answer = NULL WHERE ${anyOf('runId', runIds)} AND status = 'running'),
    ended AS (DELETE FROM builtin_jobs WHERE ${anyOf('runId', endedIds)}),
    free AS (UPDATE runs SET "usageCost" = 0 WHERE ${anyOf('id', endedIds)} AND tokens IS NULL AND "usageCost" IS NULL)
    SELECT id FROM runs WHERE ${anyOf('id', runIds)} AND (open OR reason = 'unconfirmed')
      AND ("stopReason" IS NULL OR ${anyOf('id', endedIds)})`
  const heededIds = new Set(heeded.map(({ id }) => id))
  const reports = departures.flatMap(({ runId: id, agentId, report }) =>
    report && heededIds.has(id) ? { id, agentId, report } : [],
  )
  if (reports.length > 0) await applyReportsWithin(studio, tx, reports)

  const leftIds = departures.filter(({ takenOver }) => !takenOver).map(({ runId }) => runId)
  if (leftIds.length > 0) await dequeueJobs(studio.boss, tx, leftIds)
  if (leftIds.length === endedIds.length) return
  const left = await tx.$queryRaw<{ runId: string; waiting: boolean }[]>(Prisma.sql`
    UPDATE builtin_jobs SET holder = NULL, waiting = runs."suspendedAt" IS NOT NULL FROM runs
    WHERE ${anyOf('runId', leftIds)} AND runs.id = "runId" RETURNING "runId", waiting`)
  await enqueueJobs(
    studio.boss,
    tx,
    left.filter(({ waiting }) => !waiting),
  )
}
