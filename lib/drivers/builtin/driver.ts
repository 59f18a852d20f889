import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Driver } from '@/lib/context/driver'
import type { Studio } from '@/lib/context/studio'
import type { Answer, Job } from '@/lib/protocol/job'
import { BUILTIN_FORM } from '@/lib/subjects/agents/builtin-definition'
import { INTERRUPTED } from './ending'
import { type StoredJob, storeJobs, wakeJobs } from './jobs'

const RUNNING: Answer = { kind: 'accepted', report: { status: 'running' } }

export interface BuiltinStudio extends Studio {
  /** Tells this node's worker, which is in the main thread, to look at the stored jobs. */
  wakeBuiltinWorker(): void
}

/** The drivers only store jobs and ask after them. `worker.ts` does the work, outside the engine's thread. */
export function createBuiltinDrivers(getStudio: () => BuiltinStudio): (agentId: string) => Driver {
  const start = batched((jobs: StoredJob[]) => store(getStudio(), jobs))
  const findStored = batched((runIds: string[]) => findStoredJobs(getStudio(), runIds))

  async function sync({ id: runId }: Job): Promise<Answer> {
    try {
      // A job's outcome is stored as its row is deleted, so this report changes nothing in a run that ended properly.
      return (await findStored(runId)).has(runId) ? RUNNING : { kind: 'accepted', report: INTERRUPTED }
    } catch (error) {
      return failed(getStudio(), error, false)
    }
  }

  return (agentId) => ({
    // A job is stored once, and one that is stored again after its end finds its run closed.
    repeatable: true,
    warmUp: async () => {},
    prepareStart:
      ({ id: runId, userId, input }) =>
      async () => {
        const answer = await start({ runId, agentId, request: { userId, input } })
        return () => answer
      },
    sync,
    // The answer is already stored, so this only wakes the job, and may be repeated.
    answer: sync,
    answerRepeatable: true,
    // The stop is already stored in the run. This node's worker reads it when woken, and another's at its next round.
    stop: sync,
    form: async () => ({ kind: 'form', form: BUILTIN_FORM }),
  })
}

/** Calls that are made together share one piece of work, so that a burst leaves the engine its connections. */
function batched<Item, Result>(work: (items: Item[]) => Promise<Result>): (item: Item) => Promise<Result> {
  let batch: { items: Item[]; result: Promise<Result> } | undefined
  return (item) => {
    if (!batch) {
      const items: Item[] = []
      const result = nextTurn().then(() => {
        batch = undefined
        return work(items)
      })
      batch = { items, result }
    }
    batch.items.push(item)
    return batch.result
  }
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

async function findStoredJobs(studio: BuiltinStudio, runIds: string[]): Promise<Set<string>> {
  const stored = await studio.db.builtinJob.findMany({
    where: { runId: { in: runIds } },
    select: { runId: true, agentId: true, waiting: true },
  })
  // A suspended run is not asked about, so a waiting job that is has its answers or is to be stopped.
  const waiting = stored.filter((job) => job.waiting)
  if (waiting.length > 0) await studio.db.$transaction((tx) => wakeJobs(studio, tx, waiting))
  // An idle worker does not poll, so this is how it learns of a job whose node may have died.
  if (stored.length > 0) studio.wakeBuiltinWorker()
  return new Set(stored.map(({ runId }) => runId))
}

function failed({ log }: Studio, err: unknown, mayHaveArrived: boolean): Answer {
  log.error({ err }, 'A call to a built-in agent failed')
  return { kind: 'failed', cause: 'agent_unreachable', mayHaveArrived, retryable: true }
}
