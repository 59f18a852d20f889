import { Semaphore } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import type { StoredInput } from '@/lib/subjects/runs/filled-input'
import type { WithSmallInput } from './sql'

const READ_AT_ONCE = 2

/** Makes a call with a run's input and its values. It rejects only if a large input could not be read, before the call. */
export type WithInput = <Result>(
  run: WithSmallInput & { id: string },
  call: (stored: StoredInput) => Promise<Result>,
) => Promise<Result>

/** Large inputs are read a few at a time, which bounds memory and leaves database connections for other work. */
export function createInputLoader({ db }: Pick<Studio, 'db'>): WithInput {
  const readers = new Semaphore(READ_AT_ONCE)

  async function read(id: string): Promise<Omit<StoredInput, 'placeholderValues'>> {
    await readers.acquire()
    try {
      const run = await db.run.findUniqueOrThrow({
        where: { id },
        select: { input: true, previousResult: true, upstreamResult: true },
      })
      return { ...run, input: run.input as JsonObject }
    } finally {
      readers.release()
    }
  }

  // The values never come from the row, which does not have them yet when a first attempt is sent.
  return ({ id, smallInput, placeholderValues, previousResult, upstreamResult }, call) =>
    smallInput
      ? call({ input: smallInput, placeholderValues, previousResult, upstreamResult })
      : read(id).then((stored) => call({ ...stored, placeholderValues }))
}
