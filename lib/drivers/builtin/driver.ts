import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Driver } from '@/lib/context/driver'
import type { Studio } from '@/lib/context/studio'
import type { Answer, Job } from '@/lib/protocol/job'
import { BUILTIN_FORM } from '@/lib/subjects/agents/builtin-definition'
import { INTERRUPTED } from './ending'
import { type StoredJob, storeJobs } from './jobs'

const RUNNING: Answer = { kind: 'accepted', report: { status: 'running' } }

export interface BuiltinStudio extends Studio {
  /** Tells this node's worker, which is in the main thread, to look at the stored jobs. */
  wakeBuiltinWorker(): void
}

/** The drivers only store jobs and ask after them. `worker.ts` does the work, outside the engine's thread. */
export function createBuiltinDrivers(getStudio: () => BuiltinStudio): (agentId: string) => Driver {
  let batch: { jobs: StoredJob[]; answer: Promise<Answer> } | undefined

  /** Starts that are sent together share a transaction, so that a burst leaves the engine its connections. */
  function start(job: StoredJob): Promise<Answer> {
    if (!batch) {
      const jobs: StoredJob[] = []
      const answer = nextTurn().then(() => {
        batch = undefined
        return store(getStudio(), jobs)
      })
      batch = { jobs, answer }
    }
    batch.jobs.push(job)
    return batch.answer
  }

  return (agentId) => ({
    repeatable: false,
    prepare: async () => {},
    async start({ id: runId, userId, input }) {
      const answer = await start({ runId, agentId, request: { userId, input } })
      return () => answer
    },
    sync: (job) => sync(getStudio(), job),
    // The stop is already stored in the run. This node's worker reads it when woken, and another's at its next round.
    stop: (job) => sync(getStudio(), job),
    form: async () => ({ kind: 'form', form: BUILTIN_FORM }),
  })
}

async function store(studio: BuiltinStudio, jobs: StoredJob[]): Promise<Answer> {
  // A commit that seems to fail may have succeeded, and then the start must not be sent again.
  let committing = false
  try {
    await studio.db.$transaction(async (tx) => {
      await storeJobs(studio, tx, jobs)
      committing = true
    })
    studio.wakeBuiltinWorker()
    return RUNNING
  } catch (error) {
    return failed(studio, error, committing)
  }
}

async function sync(studio: BuiltinStudio, { id: runId }: Job): Promise<Answer> {
  try {
    const stored = await studio.db.builtinJob.findUnique({ where: { runId }, select: { runId: true } })
    // A job's outcome is stored before its row is deleted, so this report changes nothing in a run that ended properly.
    if (!stored) return { kind: 'accepted', report: INTERRUPTED }
    // An idle worker does not poll, so this is how it learns of a job whose node may have died.
    studio.wakeBuiltinWorker()
    return RUNNING
  } catch (error) {
    return failed(studio, error, false)
  }
}

function failed({ log }: Studio, err: unknown, mayHaveArrived: boolean): Answer {
  log.error({ err }, 'A call to a built-in agent failed')
  return { kind: 'failed', cause: 'agent_unreachable', mayHaveArrived, retryable: true }
}
