import { NIL } from 'uuid'

/** Groups items in order, within a count and a total size. An item that is too large gets a batch to itself. */
export function* inBatches<Item>(
  items: Iterable<Item>,
  sizeOf: (item: Item) => number,
  most: { items: number; size: number },
): Generator<Item[]> {
  let batch: Item[] = []
  let total = 0
  for (const item of items) {
    const size = sizeOf(item)
    if (batch.length > 0 && (batch.length >= most.items || total + size > most.size)) {
      yield batch
      batch = []
      total = 0
    }
    batch.push(item)
    total += size
  }
  if (batch.length > 0) yield batch
}

/** Reads rows in the order of their UUIDs, one page at a time, until a page is not full. */
export async function* pagesById<Row extends { id: string }>(
  size: number,
  selectAfter: (afterId: string, limit: number) => Promise<Row[]>,
): AsyncGenerator<Row[]> {
  for (let afterId: string | undefined = NIL; afterId; ) {
    const page = await selectAfter(afterId, size)
    yield page
    afterId = page[size - 1]?.id
  }
}
