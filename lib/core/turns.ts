import { Semaphore } from 'es-toolkit'

/** A burst shares this many connections to an origin, which is far cheaper for both ends than one each. */
export const SHARED_CONNECTIONS = 64

// A request stops counting among them once it is plainly slow, so that slow answers hold no other request back.
const SLOW_AFTER_MS = 25
const SLOW_WHEN_OVERTAKEN_BY = 2 * SHARED_CONNECTIONS

/** Waits for a turn, and gives the function that ends it. */
export type TakeTurn = () => Promise<() => void>

export function createTurns(): TakeTurn {
  const free = new Semaphore(SHARED_CONNECTIONS)
  const taken = new Set<{ number: number; end(): void }>()
  let count = 0

  return async () => {
    await free.acquire()
    const turn = { number: count++, end }
    // Answers that came while this process was busy are read first, as they were not slow.
    const overdue = setTimeout(() => setImmediate(end), SLOW_AFTER_MS)
    function end(): void {
      clearTimeout(overdue)
      if (taken.delete(turn)) free.release()
    }
    const [oldest] = taken.add(turn)
    if (oldest && turn.number - oldest.number > SLOW_WHEN_OVERTAKEN_BY) oldest.end()
    return end
  }
}
