import { setMaxListeners } from 'node:events'
import { keyBy, once } from 'es-toolkit'
import type { JobAttempt } from 'pg-boss'
import { MINUTE, SECOND } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { commitPatiently, createCommitter } from './committer'
import type { Departure } from './departures'
import { createDraftWriter } from './drafts'
import { HandedBack, INTERRUPTED, JobEnded, STOPPED } from './ending'
import type { TakenJob } from './jobs'
import { createPacer } from './pacer'
import { BUILTIN_QUEUE, requeueJobs, takeJobs } from './queue'
import { localeOf, toReport } from './report'
import { selectJobStatuses } from './sql'
import { endingAtTakeUp, takeUp } from './take-up'

const ROUND_MS = 2 * SECOND
const STALLED_AFTER_MS = MINUTE
const JOBS_PER_FETCH = 100
/** In real time, like the limit on the whole shutdown. */
const SHUTDOWN_GRACE_MS = 5 * SECOND

/** Takes built-in jobs from the queue and runs them. It polls while any job is under way, and else waits to be woken. */
export interface BuiltinWorker {
  start(): void
  wake(): void
  /** Takes no more jobs, gives the calls under way a moment to finish, and hands their jobs back to the queue. */
  close(): Promise<void>
}

interface HeldJob {
  attempt: JobAttempt
  /** Set once the job has been taken up. */
  holder?: string | null
  abort: AbortController
  done?: Promise<void>
}

export function createBuiltinWorker(studio: Studio): BuiltinWorker {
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
    const job: HeldJob = { attempt, abort }
    job.done = Promise.race([waitForTurn(), stopped])
      .then(() => doJob(job))
      // The job is then no longer touched, so pg-boss hands it out again.
      .catch((err: unknown) => log.error({ err, runId: id }, 'A built-in job could not be taken up or let go of'))
      .finally(() => {
        held.delete(id)
        // It may have been woken or handed back, and fetched again, while this node was still letting go of it.
        if (job.attempt !== attempt && !closing.signal.aborted) hold(job.attempt)
      })
    held.set(id, job)
  }

  async function doJob(own: HeldJob): Promise<void> {
    const job = await takeUp(studio, own.attempt)
    if (!job) return
    const { runId, agentId, holder } = job
    own.holder = holder
    const departure = await work(job, own.abort.signal)
    await commitPatiently(jobStudio, { runId, agentId, holder, departure }, closing.signal)
    studio.wake()
  }

  async function work(job: TakenJob, signal: AbortSignal): Promise<Departure> {
    const ending = endingAtTakeUp(job)
    if (ending) return { report: toReport(ending, localeOf(job), (text) => text) }
    if (closing.signal.aborted) return {}
    // This brings in the AI SDK and MCP, which a Studio without built-in jobs never loads.
    const { workOn } = await import('./work')
    return workOn(jobStudio, job, signal, closing.signal)
  }

  /** Shows pg-boss that this node is alive, and ends the jobs that are not to go on. */
  async function tendHeldJobs(): Promise<void> {
    if (held.size === 0) return
    // They are copied, since a job that is taken up during the query must not be compared with what came before.
    const jobs = [...held.values()].map((job) => ({ ...job }))
    const attempts = jobs.map(({ attempt }) => attempt)
    const statuses = keyBy(await selectJobStatuses(db, [...held.keys()]), ({ runId }) => runId)
    for (const { attempt, holder, abort } of jobs) {
      const status = statuses[attempt.id]
      if (!status || (holder && status.holder !== holder)) abort.abort(new JobEnded(INTERRUPTED))
      else if (status.stopWanted) abort.abort(new JobEnded(STOPPED))
    }
    await boss.touch(BUILTIN_QUEUE, attempts)
  }

  /** Returns how long to rest, or null if no job is under way on any node. */
  async function round(): Promise<number | null> {
    if (!requeued) await requeueJobs(studio)
    requeued = true
    // This comes before supervision, since after an outage this node's own jobs would look abandoned too.
    await tendHeldJobs()
    if (!(await db.builtinJob.findFirst({ where: { waiting: false }, select: { runId: true } }))) return null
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
        for (const { abort } of held.values()) abort.abort(new HandedBack())
      }, SHUTDOWN_GRACE_MS)
      await Promise.all([...held.values()].map(({ done }) => done))
      clearTimeout(grace)
    }),
  }
}
