import { MINUTE } from '@/lib/base/time'
import type { Studio } from './studio'

/** A task has stalled once it has not succeeded for this many rounds plus `LONGEST_ROUND_MS`. */
const MISSED_ROUNDS = 2
const LONGEST_ROUND_MS = 5 * MINUTE

/** Background work that every node repeats. It must be safe to run on several nodes at once. */
export interface PeriodicTask {
  name: string
  everyMs: number
  /**
   * The signal aborts when the node stops, so that a task can cut a wait short. A task that has work left may ask for a
   * shorter pause before its next round.
   */
  run(studio: Studio, stopping?: AbortSignal): Promise<void> | Promise<{ pauseMs: number } | undefined>
}

/** Runs the task now, and again after each pause, until the signal aborts. It never rejects. */
export async function repeat(studio: Studio, { name, everyMs, run }: PeriodicTask, until: AbortSignal): Promise<void> {
  while (!until.aborted) {
    const asked = await studio.watchdog
      .watch<Awaited<ReturnType<typeof run>>>(name, run(studio, until), MISSED_ROUNDS * everyMs + LONGEST_ROUND_MS)
      .catch((err: unknown) => studio.log.warn({ err, task: name }, 'A periodic task failed'))
    await studio.clock.sleep(asked?.pauseMs ?? everyMs, until)
  }
}
