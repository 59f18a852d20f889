import type { Clock } from '@/lib/core/clock'
import { SECOND } from '@/lib/core/time'

/** However long a burst lasts, its node must go on touching its deliveries and showing its heartbeat. */
const LONGEST_WAIT_MS = 4 * SECOND

/** Lets starts go before all that can wait a moment: storing answers, planning, following, exports. */
export interface RightOfWay {
  /** Others wait for this work, but no longer than `mostMs`, so that a slow agent holds nothing up. */
  take(work: Promise<unknown>, mostMs: number): void
  /** Waits for the starts that are leaving now, and not for later ones. */
  giveWay(): Promise<void>
}

export function createRightOfWay(clock: Clock): RightOfWay {
  const holders = new Set<Promise<void>>()

  function waitAtMost(work: Promise<unknown>, mostMs: number): Promise<void> {
    const done = new AbortController()
    const release = (): void => done.abort()
    work.then(release, release)
    return clock.sleep(mostMs, done.signal)
  }

  return {
    take(work, mostMs) {
      const held: Promise<void> = waitAtMost(work, mostMs).then(() => void holders.delete(held))
      holders.add(held)
    },
    async giveWay() {
      if (holders.size > 0) await waitAtMost(Promise.all(holders), LONGEST_WAIT_MS)
    },
  }
}
