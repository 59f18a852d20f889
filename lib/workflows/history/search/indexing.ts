import { delay, groupBy, pick } from 'es-toolkit'
import { SECOND, startOfUtcDay } from '@/lib/base/time'
import type { PeriodicTask } from '@/lib/context/periodic-task'
import type { Studio } from '@/lib/context/studio'
import type { Db, Tx } from '@/lib/db/client'
import { SHORT_STEP_MS, waitForGap } from '@/lib/subjects/runs/gap'
import {
  insertWords,
  lockIndex,
  mergeNewWords,
  type Pending,
  type QueuedRun,
  queueBacklog,
  selectOpenBlock,
  selectPending,
  takeQueued,
} from './index-sql'
import { lexemesOf } from './lexemes'

/** A search reads whole blocks, so smaller ones make common words cheaper to find, and rare ones dearer. */
const RUNS_PER_BLOCK = 4000
const BATCH = { runs: 125, bytes: 48 * 1024 }
const BATCHES_PER_ROUND = 100
const BATCHES_PER_SEARCH = 2
const BATCHES_PER_EXPORT = 1000

/** Puts some of the queued runs in the index. The caller holds its lock. */
export async function indexQueued(tx: Tx, most = BATCH, workspaceId?: string): Promise<void> {
  const runs = await takeQueued(tx, most, workspaceId)
  for (const ofDay of Object.values(groupBy(runs, (run) => `${run.workspaceId} ${+startOfUtcDay(run.dueAt)}`))) {
    const [first] = ofDay as [QueuedRun]
    const block = await selectOpenBlock(tx, first.workspaceId, startOfUtcDay(first.dueAt), RUNS_PER_BLOCK)
    const rows = ofDay.map((run) => ({
      ...pick(run, ['id', 'dueAt', 'missionId', 'origin']),
      lexemes: lexemesOf(run, block),
    }))
    await insertWords(tx, first.workspaceId, block, rows)
  }
  await mergeNewWords(tx)
}

/**
 * Indexes a few of the workspace's runs that have ended since the task's last round, so that a search finds them at
 * once. A burst is left to the task. Returns what the index still lacks.
 */
export async function catchUp(db: Db, workspaceId: string): Promise<Pending> {
  for (let batches = 0; ; batches++) {
    const pending = await selectPending(db, workspaceId)
    if (!pending.queued || batches === BATCHES_PER_SEARCH) return pending
    await db.$transaction(async (tx) => {
      await lockIndex(tx)
      await indexQueued(tx, BATCH, workspaceId)
    })
  }
}

/** For a reader who would rather wait than miss the runs of a burst. */
export async function catchUpFully(studio: Pick<Studio, 'db' | 'clock'>, workspaceId: string): Promise<void> {
  for (let batches = 0; batches < BATCHES_PER_EXPORT; batches += BATCHES_PER_SEARCH) {
    if (!(await catchUp(studio.db, workspaceId)).queued) return
    await waitForGap(studio, SHORT_STEP_MS)
  }
}

/** Keeps searches from having to index runs, and works through the runs from before the index. It gives way to bursts. */
export const indexRuns: PeriodicTask = {
  name: 'index-runs',
  everyMs: 5 * SECOND,
  async run(studio, stopping) {
    for (let batches = 0; batches < BATCHES_PER_ROUND; batches++) {
      const { queued, backlog } = await selectPending(studio.db)
      if (stopping?.aborted || !(queued || backlog)) return undefined
      await waitForGap(studio, SHORT_STEP_MS, stopping)
      const began = performance.now()
      await studio.db.$transaction(async (tx) => {
        await lockIndex(tx)
        if (!queued) await queueBacklog(tx, BATCH.runs)
        await indexQueued(tx)
      })
      // It rests as long as it worked. Otherwise each statement of a page would wait for a batch on the embedded database.
      await delay(Math.min(performance.now() - began, SHORT_STEP_MS))
    }
    return { pauseMs: SECOND }
  },
}
