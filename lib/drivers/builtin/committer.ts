import { setImmediate as nextTurn } from 'node:timers/promises'
import { sumBy } from 'es-toolkit'
import { inBatches } from '@/lib/base/batches'
import { SECOND } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { isolatingFaults } from '@/lib/db/isolate'
import { isOutage } from '@/lib/db/outage'
import type { Verdict } from './grants'
import { applyUpdates, type JobUpdate } from './updates'

const BATCH = { items: 250, size: 2 * 1024 * 1024 }

/**
 * Stores the updates of a node's jobs. Those that arrive during one commit share the next, so jobs hold one database
 * connection between them, however many they are. A job must wait for one update before it sends another.
 */
export interface Committer {
  commit(update: JobUpdate): Promise<Verdict | undefined>
  isBusy(): boolean
}

interface Waiting {
  update: JobUpdate
  resolve(verdict: Verdict | undefined): void
  reject(error: unknown): void
}

export function createCommitter(studio: Studio): Committer {
  const waiting: Waiting[] = []
  let busy = false

  async function commitTogether(batch: Waiting[]): Promise<void> {
    const updates = batch.map(({ update }) => update)
    const verdicts = await studio.db.$transaction((tx) => applyUpdates(studio, tx, updates))
    for (const { update, resolve } of batch) resolve(verdicts.get(update.runId))
  }

  async function drain(): Promise<void> {
    busy = true
    const reject = (each: Waiting, error: unknown): void => each.reject(error)
    while (waiting.length > 0) {
      // Answers that have arrived meanwhile are read first, so that their jobs join this commit.
      await nextTurn()
      for (const batch of inBatches(waiting.splice(0), sizeOf, BATCH)) {
        await isolatingFaults(batch, commitTogether, { quarantine: reject, leave: reject }).catch((error: unknown) => {
          for (const each of batch) reject(each, error)
        })
      }
    }
    busy = false
  }

  return {
    commit: (update) =>
      new Promise((resolve, reject) => {
        waiting.push({ update, resolve, reject })
        if (!busy) void drain()
      }),
    isBusy: () => busy,
  }
}

/** Waits out a database outage, until the signal aborts. */
export async function commitPatiently(
  { committer, clock }: Pick<Studio, 'clock'> & { committer: Committer },
  update: JobUpdate,
  signal: AbortSignal,
): Promise<Verdict | undefined> {
  for (;;) {
    try {
      return await committer.commit(update)
    } catch (error) {
      if (!isOutage(error)) throw error
      await clock.sleep(SECOND, signal)
      signal.throwIfAborted()
    }
  }
}

function sizeOf({ update: { entries = [], next, departure } }: Waiting): number {
  const report = departure?.report ? JSON.stringify(departure.report) : ''
  return sumBy(entries, ({ sealed }) => sealed.length) + (next?.entry?.sealed.length ?? 0) + report.length
}
