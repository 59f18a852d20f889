import { setMaxListeners } from 'node:events'
import { once } from 'es-toolkit'
import type { JobAttempt } from 'pg-boss'
import { MINUTE, SECOND } from '@/lib/base/time'
import { applyReport } from '@/lib/workflows/execution/pushes'
import type { RecorderStudio } from '@/lib/workflows/execution/recorder'
import { createCommitter } from './committer'
import { createDraftWriter } from './drafts'
import { INTERRUPTED, JobEnded, STOPPED } from './ending'
import { beginJob } from './jobs'
import type { JournalStudio } from './journal'
import { createPacer } from './pacer'
import { BUILTIN_QUEUE, dequeueJobs, requeueJobs, takeJobs } from './queue'
import { selectJobStatuses } from './sql'

const ROUND_MS = 2 * SECOND
const STALLED_AFTER_MS = MINUTE
const JOBS_PER_FETCH = 100
/** In real time, like the limit on the whole shutdown. */
const SHUTDOWN_GRACE_MS = 5 * SECOND

/** Takes built-in jobs from the queue and runs them. It polls while any node has a job, and else waits to be woken. */
export interface BuiltinWorker {
  start(): void
  wake(): void
  /** Takes no more jobs, gives those under way a moment to finish, and then ends them as interrupted. */
  close(): Promise<void>
}

interface HeldJob {
  attempt: JobAttempt
  abort: AbortController
  done: Promise<void>
}

export function createBuiltinWorker(studio: RecorderStudio): BuiltinWorker {
  const { boss, clock, db, log, watchdog } = studio
  const held = new Map<string, HeldJob>()
  const closing = new AbortController()
  const committer = createCommitter(studio)
  const jobStudio = { ...studio, committer, drafts: createDraftWriter(studio, closing.signal) }
  const waitForTurn = createPacer(committer.isBusy, closing.signal)
  let resting = new AbortController()
  let requeued = false
  let looping: Promise<void> | undefined

  function hold({ id, retryCount }: JobAttempt): void {
    const attempt = { id, retryCount }
    const already = held.get(id)
    // After an outage this node may be handed what it is still working on, as a new attempt.
    if (already) return void Object.assign(already, { attempt })
    const abort = new AbortController()
    // Each of a job's servers listens to it. On Node 20, a limit of 0 makes `fetch` throw.
    setMaxListeners(Number.POSITIVE_INFINITY, abort.signal)
    // A job that is stopped does not wait for its turn to end.
    const stopped = new Promise((resolve) => abort.signal.addEventListener('abort', resolve))
    const done = Promise.race([waitForTurn(), stopped])
      // A job that has not begun when its node shuts down is left for another.
      .then(() => (closing.signal.aborted ? undefined : doJob(jobStudio, id, abort.signal)))
      // The job is then no longer touched, so pg-boss hands it out again.
      .catch((err: unknown) => log.error({ err, runId: id }, "A built-in job's end could not be stored"))
      .finally(() => held.delete(id))
    held.set(id, { attempt, abort, done })
  }

  /** Shows pg-boss that this node is alive, and ends the jobs that are not to go on. */
  async function tendHeldJobs(): Promise<void> {
    if (held.size === 0) return
    const jobs = [...held.values()]
    const attempts = jobs.map(({ attempt }) => attempt)
    const statuses = await selectJobStatuses(db, [...held.keys()])
    const stopWanted = new Map(statuses.map((status) => [status.runId, status.stopWanted]))
    for (const { attempt, abort } of jobs) {
      if (!stopWanted.has(attempt.id)) abort.abort(new JobEnded(INTERRUPTED))
      else if (stopWanted.get(attempt.id)) abort.abort(new JobEnded(STOPPED))
    }
    await boss.touch(BUILTIN_QUEUE, attempts)
  }

  /** Returns how long to rest, or null if no node has a job. */
  async function round(): Promise<number | null> {
    if (!requeued) await requeueJobs(studio)
    requeued = true
    // This comes before supervision, since after an outage this node's own jobs would look abandoned too.
    await tendHeldJobs()
    if (!(await db.builtinJob.findFirst({ select: { runId: true } }))) return null
    await boss.supervise(BUILTIN_QUEUE)
    const taken = await takeJobs(boss, JOBS_PER_FETCH)
    for (const attempt of taken) hold(attempt)
    return taken.length === JOBS_PER_FETCH ? 0 : ROUND_MS
  }

  async function loop(): Promise<void> {
    while (!closing.signal.aborted) {
      resting = new AbortController()
      const { signal } = resting
      const restMs = await watchdog.watch('builtin-jobs', round(), STALLED_AFTER_MS).catch((err: unknown) => {
        log.warn({ err }, 'The built-in jobs could not be looked at')
        return ROUND_MS
      })
      if (restMs !== null) await clock.sleep(restMs, signal)
      else if (!signal.aborted) await new Promise((woken) => signal.addEventListener('abort', woken))
    }
  }

  return {
    start() {
      looping = loop()
    },
    wake: () => resting.abort(),
    close: once(async () => {
      closing.abort()
      resting.abort()
      await looping
      const grace = setTimeout(() => {
        for (const { abort } of held.values()) abort.abort(new JobEnded(INTERRUPTED))
      }, SHUTDOWN_GRACE_MS)
      await Promise.all([...held.values()].map(({ done }) => done))
      clearTimeout(grace)
    }),
  }
}

async function doJob(studio: RecorderStudio & JournalStudio, runId: string, signal: AbortSignal): Promise<void> {
  const { boss, db, committer } = studio
  const job = await beginJob(studio, runId)
  if (job) {
    // This brings in the AI SDK and MCP, which a Studio without built-in jobs never loads.
    const { workOn } = await import('./work')
    await workOn(studio, job, signal)
    await committer.commit({ runId, agentId: job.agentId, remove: true })
  } else {
    // A job that is handed out after it had begun has lost its node. Removing it first stops a node that was only slow.
    const lost = await db.builtinJob.findUnique({ where: { runId }, select: { runId: true, agentId: true } })
    await (lost ? committer.commit({ ...lost, remove: true }) : dequeueJobs(boss, db, [runId]))
    await applyReport(studio, runId, INTERRUPTED)
  }
}
