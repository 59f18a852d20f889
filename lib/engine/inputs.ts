import { Semaphore } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import type { StoredInput } from '@/lib/subjects/runs/filled-input'
import type { WithSmallInput } from './sql'

const READ_AT_ONCE = 2

/** Gives a run's input and its values. It rejects only if a large input could not be read. */
export type LoadInput = (run: WithSmallInput & { id: string }) => Promise<StoredInput>

/** The input that was read with the run, or null if it was too large for that. */
export function smallInputOf(run: WithSmallInput): StoredInput | null {
  const { smallInput: input, placeholderValues, previousResult, upstreamResult } = run
  return input && { input, placeholderValues, previousResult, upstreamResult }
}

/** Large inputs are read a few at a time, which bounds memory and leaves database connections for other work. */
export function createInputLoader({ db }: Pick<Studio, 'db'>): LoadInput {
  const readers = new Semaphore(READ_AT_ONCE)

  return async (run) => {
    const small = smallInputOf(run)
    if (small) return small
    await readers.acquire()
    const row = await db.run
      .findUniqueOrThrow({ where: { id: run.id }, select: { input: true, previousResult: true, upstreamResult: true } })
      .finally(() => readers.release())
    // The values never come from the row, which does not have them yet when a first attempt is sent.
    return { ...row, input: row.input as JsonObject, placeholderValues: run.placeholderValues }
  }
}
