import { fromPrisma, type JobAttempt, type PgBoss } from 'pg-boss'
import { NIL } from 'uuid'
import { DAY, SECOND } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'

/** Each of its pg-boss jobs has a run's id and no data, since `builtin_jobs` holds the rest. */
export const BUILTIN_QUEUE = 'builtin-jobs'

const QUEUE_OPTIONS = {
  // A node that has not touched its jobs for this long loses them.
  heartbeatSeconds: 30,
  // This is the longest that pg-boss allows. After it, a job is handed out again even if it is still touched.
  expireInSeconds: (14 * DAY) / SECOND,
  // The job's own row decides when it is over, so the queue never does.
  retryLimit: 1_000_000,
}

const JOBS_PER_PAGE = 1000

export function createBuiltinQueue(boss: PgBoss): Promise<void> {
  return boss.createQueue(BUILTIN_QUEUE, QUEUE_OPTIONS)
}

/** Changes nothing for a job that is queued or held already. */
export async function enqueueJobs(boss: PgBoss, tx: Tx, jobs: { runId: string }[]): Promise<void> {
  if (jobs.length === 0) return
  const queued = jobs.map(({ runId }) => ({ id: runId }))
  await boss.insert(BUILTIN_QUEUE, queued, { db: fromPrisma(tx) })
}

/** Takes jobs, which come back to the queue unless they are touched or removed. */
export function takeJobs(boss: PgBoss, most: number): Promise<JobAttempt[]> {
  // Every job is due at once, even one that was queued before the clock went back.
  return boss.fetch(BUILTIN_QUEUE, { batchSize: most, ignoreStartAfter: true })
}

/** Whether this attempt is still the one that the queue counts on. */
export async function isStillHeld(boss: PgBoss, tx: Tx, attempt: JobAttempt): Promise<boolean> {
  return (await boss.touch(BUILTIN_QUEUE, attempt, { db: fromPrisma(tx) })).affected > 0
}

export async function dequeueJobs(boss: PgBoss, tx: Tx, runIds: string[]): Promise<void> {
  await boss.deleteJob(BUILTIN_QUEUE, runIds, { db: fromPrisma(tx) })
}

/** Queues every job that does not wait again, since neither a backup nor the data of an older version has the queue. */
export async function requeueJobs({ boss, db }: Pick<Studio, 'boss' | 'db'>): Promise<void> {
  // A run that was quarantined or deleted while it waited has left a job that nothing else would wake and remove.
  await db.$executeRaw`
    UPDATE builtin_jobs SET waiting = false WHERE waiting AND NOT EXISTS (SELECT FROM runs WHERE id = "runId" AND open)`
  for (let afterId: string | undefined = NIL; afterId; ) {
    const page: { runId: string }[] = await db.builtinJob.findMany({
      where: { runId: { gt: afterId }, waiting: false },
      select: { runId: true },
      orderBy: { runId: 'asc' },
      take: JOBS_PER_PAGE,
    })
    await enqueueJobs(boss, db, page)
    afterId = page[JOBS_PER_PAGE - 1]?.runId
  }
}

/** After the clock went back, pg-boss would notice no dead node until it had caught up with the times in the queue. */
export async function rebuildBuiltinQueue({ boss, db }: Pick<Studio, 'boss' | 'db'>): Promise<void> {
  await boss.deleteQueue(BUILTIN_QUEUE)
  await createBuiltinQueue(boss)
  await requeueJobs({ boss, db })
}
