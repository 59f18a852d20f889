import { chunk } from 'es-toolkit'
import { mayBeRowFault } from '@/lib/db/outage'

/**
 * Does the work for all items together. If it fails in a way that a row may cause, halves the batch until the item at
 * fault is alone, so that one bad row stops no other.
 */
export async function isolatingFaults<Item>(
  items: Item[],
  work: (items: Item[]) => Promise<void>,
  setAside: (item: Item, error: unknown) => Promise<void>,
): Promise<void> {
  const failure = async (): Promise<{ error: unknown } | null> => {
    try {
      await work(items)
      return null
    } catch (error) {
      if (!mayBeRowFault(error)) throw error
      return { error }
    }
  }

  const [first] = items
  if (first === undefined || !(await failure())) return
  if (items.length > 1) {
    for (const half of chunk(items, Math.ceil(items.length / 2))) await isolatingFaults(half, work, setAside)
    return
  }
  // A second failure tells a bad row from bad luck.
  const again = await failure()
  if (again) await setAside(first, again.error)
}
