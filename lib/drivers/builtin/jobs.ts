import type { Studio } from '@/lib/context/studio'
import type { Agent, BuiltinJob, Prisma, Tx } from '@/lib/db/client'
import { anyOf } from '@/lib/db/rows'
import type { Job } from '@/lib/protocol/job'
import type { ApprovalRule } from '@/lib/subjects/agents/approval'
import { lockAgents } from '@/lib/subjects/agents/lock'
import { enqueueJobs } from './queue'

export type JobKey = Pick<BuiltinJob, 'runId' | 'agentId'>

export type StoredJob = JobKey & { request: Pick<Job, 'userId' | 'input'> }

/** A job with its agent as it is now, and what is stored of its steps. */
export interface TakenJob
  extends StoredJob,
    ApprovalRule,
    Pick<BuiltinJob, 'holder' | 'abandoned' | 'crashes'>,
    Pick<Agent, 'workspaceId' | 'definition' | 'promptVersion'> {
  stopWanted: boolean
  /** That of whoever started it. */
  locale: string | null
  /** When its run times out. */
  deadline: Date
  entryCount: number
  stepCount: number
}

/** Stores jobs and queues them. One that is stored already stays as it is. */
export async function storeJobs({ boss }: Studio, tx: Tx, jobs: StoredJob[]): Promise<void> {
  await tx.builtinJob.createMany({ data: jobs as Prisma.BuiltinJobCreateManyInput[], skipDuplicates: true })
  await enqueueJobs(boss, tx, jobs)
}

/**
 * Queues those of these waiting jobs whose runs are no longer suspended. A job reads all its answers at once, so it
 * waits until each is marked as sent.
 */
export async function wakeJobs({ boss }: Studio, tx: Tx, jobs: JobKey[]): Promise<void> {
  await lockAgents(
    tx,
    jobs.map(({ agentId }) => agentId),
  )
  const runIds = jobs.map(({ runId }) => runId)
  const woken = await tx.$queryRaw<{ runId: string }[]>`
    UPDATE builtin_jobs j SET waiting = false FROM runs r
    WHERE ${anyOf('runId', runIds)} AND waiting AND r.id = j."runId" AND r."suspendedAt" IS NULL
      AND NOT EXISTS (SELECT FROM run_requests q WHERE q."runId" = r.id AND q.delivery = 'pending' AND q."sentAt" IS NULL)
    RETURNING j."runId" `
  await enqueueJobs(boss, tx, woken)
}
