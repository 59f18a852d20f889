import type { JobAttempt } from 'pg-boss'
import { v4 as newId } from 'uuid'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { lockAgents } from '@/lib/subjects/agents/lock'
import { type Ending, interruption, STOPPED } from './ending'
import type { TakenJob } from './jobs'
import { dequeueJobs, isStillHeld } from './queue'
import { STOP_WANTED } from './sql'
import { applyUpdates } from './updates'

/** A job may itself be what kills its node, and would then take every node down in turn, for ever. */
export const MAX_CRASHES = 5

/**
 * Makes this node the job's only holder, and charges the model call that an earlier holder left under way. Returns
 * undefined if there is nothing to do, or the job has been handed to another node meanwhile.
 */
export function takeUp(studio: Studio, attempt: JobAttempt): Promise<TakenJob | undefined> {
  const { db, boss, clock } = studio
  const where = { runId: attempt.id }
  return db.$transaction(async (tx) => {
    const found = await tx.builtinJob.findUnique({ where, select: { agentId: true } })
    // Updates are stored under this lock too, so each of the last holder's is either seen here or refused.
    if (found) await lockAgents(tx, [found.agentId])
    if (!(await isStillHeld(boss, tx, attempt))) return undefined
    const stored = await tx.builtinJob.findUnique({
      where,
      select: { agentId: true, holder: true, reservedTokens: true },
    })
    if (stored && (stored.holder || stored.reservedTokens > 0)) {
      const { agentId, holder } = stored
      await applyUpdates(studio, tx, [{ ...where, agentId, holder, departure: { takenOver: true } }])
    }
    const job = await hold(tx, attempt.id, clock.now())
    if (job) return job
    await dequeueJobs(boss, tx, [attempt.id])
    // A job that is not waiting has outlived its run.
    await tx.builtinJob.deleteMany({ where: { ...where, waiting: false } })
    return undefined
  })
}

async function hold(tx: Tx, runId: string, now: Date): Promise<TakenJob | undefined> {
  const [job] = await tx.$queryRaw<TakenJob[]>`
    UPDATE builtin_jobs j SET holder = ${newId()}::uuid, "endedSteps" = steps.ended,
      crashes = CASE WHEN steps.ended = j."endedSteps" THEN j.crashes ELSE 0 END + (j.holder IS NOT NULL)::int
    FROM agents a, runs r, (
      SELECT coalesce(max(number), 0) AS count, count(*) FILTER (WHERE status IN ('succeeded', 'failed'))::int AS ended
      FROM run_steps WHERE "runId" = ${runId}::uuid) steps
    WHERE j."runId" = ${runId}::uuid AND NOT j.waiting AND a.id = j."agentId" AND r.id = j."runId"
    RETURNING j."runId", j."agentId", j.request, j.holder, j.abandoned, j.crashes, ${STOP_WANTED} AS "stopWanted",
      a."workspaceId", a.definition, a."promptVersion", a."approvalMode"::text, a."approvalRequired",
      coalesce(r."startedAt", ${now})
        + (coalesce(r."timeoutSeconds", 0) + r."suspendedSeconds") * interval '1 second' AS deadline,
      (SELECT locale FROM users WHERE id = j.request->>'userId') AS locale,
      (SELECT count(*)::int FROM conversation_entries WHERE "runId" = j."runId") AS "entryCount",
      steps.count AS "stepCount"`
  return job
}

/** How a job ends that is not to be worked on at all. */
export function endingAtTakeUp({ stopWanted, abandoned, crashes }: TakenJob): Ending | undefined {
  if (stopWanted) return STOPPED
  if (abandoned) return interruption({ key: 'builtin.abandoned' })
  return crashes >= MAX_CRASHES ? interruption({ key: 'builtin.crashes', values: { count: crashes } }) : undefined
}
