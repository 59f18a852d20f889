import type { Clock } from '@/lib/core/clock'

/** Lets starts go before all that can wait a moment: storing answers, planning, following. */
export interface RightOfWay {
  /** Others wait for this work, but no longer than `mostMs`, so that a slow agent holds nothing up. */
  take(work: Promise<unknown>, mostMs: number): void
  /** Waits for the starts that are leaving now, and not for later ones. */
  giveWay(): Promise<void>
}

export function createRightOfWay(clock: Clock): RightOfWay {
  const holders = new Set<Promise<void>>()
  return {
    take(work, mostMs) {
      const done = new AbortController()
      const release = (): void => done.abort()
      work.then(release, release)
      const held: Promise<void> = clock.sleep(mostMs, done.signal).then(() => void holders.delete(held))
      holders.add(held)
    },
    giveWay: async () => void (await Promise.all(holders)),
  }
}
