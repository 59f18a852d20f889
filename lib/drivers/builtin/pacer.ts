import { performance } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { Mutex } from 'es-toolkit'

// These are in real time, since they measure the thread's own load.
const SAMPLE_MS = 4
/** On a thread that is always busy, jobs still begin at this interval. */
const LONGEST_WAIT_MS = 500
const MAX_UTILIZATION = 0.5

/**
 * Returns a function that resolves when a new job may be set up: one job at a time, each in a moment when the thread and
 * `isBusy` are quiet. Steps of jobs under way thus come first, and a burst cannot slow them all.
 */
export function createPacer(isBusy: () => boolean, closing: AbortSignal): () => Promise<void> {
  const turn = new Mutex()

  async function waitForQuiet(): Promise<void> {
    const deadline = performance.now() + LONGEST_WAIT_MS
    for (let quiet = false; !quiet && !closing.aborted && performance.now() < deadline; ) {
      const before = performance.eventLoopUtilization()
      await sleep(SAMPLE_MS)
      quiet = !isBusy() && performance.eventLoopUtilization(before).utilization < MAX_UTILIZATION
    }
  }

  return async () => {
    await turn.acquire()
    // The wait follows the job that is let in, so a lone job begins at once.
    void waitForQuiet().then(() => turn.release())
  }
}
