import type { Studio } from '@/lib/core/studio'
import { SECOND } from '@/lib/core/time'
import { isolatingFaults } from './isolate'

export interface BatchWork<Item, Outcome> {
  most: number
  /** One outcome for each item, in their order. */
  work(items: Item[]): Promise<Outcome[]>
  /** For an item that fails even alone. */
  setAside(item: Item, error: unknown): Promise<Outcome>
  /** Awaited before each batch. */
  ready?(): Promise<void>
}

interface Waiting<Item, Outcome> {
  item: Item
  settled: boolean
  resolve(outcome: Outcome): void
  reject(error: unknown): void
}

/** Gathers what arrives while a batch is being stored into the next one, and waits out a database outage. */
export function createBatcher<Item, Outcome>(
  { clock, log }: Pick<Studio, 'clock' | 'log'>,
  closing: AbortSignal,
  { most, work, setAside, ready }: BatchWork<Item, Outcome>,
): (item: Item) => Promise<Outcome> {
  const waiting: Waiting<Item, Outcome>[] = []
  let draining = false

  function settle(entry: Waiting<Item, Outcome>, outcome: Outcome): void {
    entry.settled = true
    entry.resolve(outcome)
  }

  async function store(batch: Waiting<Item, Outcome>[]): Promise<void> {
    for (;;) {
      try {
        return await isolatingFaults(
          batch.filter(({ settled }) => !settled),
          async (some) => {
            const outcomes = await work(some.map(({ item }) => item))
            for (const [index, entry] of some.entries()) settle(entry, outcomes[index] as Outcome)
          },
          async (entry, error) => settle(entry, await setAside(entry.item, error)),
        )
      } catch (err) {
        if (closing.aborted) {
          for (const entry of [...batch, ...waiting.splice(0)]) entry.reject(err)
          return
        }
        log.warn({ err }, 'Waiting for the database')
        await clock.sleep(SECOND, closing)
      }
    }
  }

  async function drain(): Promise<void> {
    while (waiting.length > 0) {
      await ready?.()
      await store(waiting.splice(0, most))
    }
    draining = false
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, settled: false, resolve, reject })
      if (!draining) setImmediate(drain)
      draining = true
    })
}
