import type { Studio } from '@/lib/context/studio'
import type { Agent, BuiltinJob, Prisma, Tx } from '@/lib/db/client'
import type { Job } from '@/lib/protocol/job'
import { enqueueJobs } from './queue'

export type JobKey = Pick<BuiltinJob, 'runId' | 'agentId'>

export type StoredJob = JobKey & { request: Pick<Job, 'userId' | 'input'> }

/** A job with its agent as it is now, and what is stored of its steps. */
export interface BegunJob extends StoredJob, Pick<Agent, 'workspaceId' | 'definition' | 'promptVersion'> {
  /** That of whoever started it. */
  locale: string | null
  /** When its run times out. */
  deadline: Date
  sealedEntries: string[]
  stepCount: number
}

/** Stores jobs and queues them. One that is stored already stays as it is. */
export async function storeJobs({ boss }: Studio, tx: Tx, jobs: StoredJob[]): Promise<void> {
  await tx.builtinJob.createMany({ data: jobs as Prisma.BuiltinJobCreateManyInput[], skipDuplicates: true })
  await enqueueJobs(boss, tx, jobs)
}

/** Marks the job as begun and returns it, or undefined if it has begun before, here or on another node. */
export async function beginJob({ db, clock }: Studio, runId: string): Promise<BegunJob | undefined> {
  const [job] = await db.$queryRaw<BegunJob[]>`
    UPDATE builtin_jobs j SET begun = true FROM agents a, runs r
    WHERE j."runId" = ${runId}::uuid AND NOT j.begun AND a.id = j."agentId" AND r.id = j."runId"
    RETURNING j."runId", j."agentId", j.request, a."workspaceId", a.definition, a."promptVersion",
      coalesce(r."startedAt", ${clock.now()}) + coalesce(r."timeoutSeconds", 0) * interval '1 second' AS deadline,
      (SELECT locale FROM users WHERE id = j.request->>'userId') AS locale,
      ARRAY(SELECT sealed FROM conversation_entries WHERE "runId" = j."runId" ORDER BY position) AS "sealedEntries",
      (SELECT coalesce(max(number), 0) FROM run_steps WHERE "runId" = j."runId") AS "stepCount"`
  return job
}
