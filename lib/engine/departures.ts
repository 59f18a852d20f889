/**
 * Resolves once these requests have left, and so have the others of their instant that were leaving by then. A large
 * burst leaves in several parts, and storing the answers of the first would slow the rest to a third of their speed.
 */
export type AwaitDepartures = (at: Date, left: Promise<void>) => Promise<void>

export function createDepartures(): AwaitDepartures {
  const leaving = new Map<Promise<void>, number>()
  return async (at, left) => {
    leaving.set(left, at.getTime())
    await left
    leaving.delete(left)
    await Promise.all([...leaving].flatMap(([other, instant]) => (instant === at.getTime() ? other : [])))
  }
}
