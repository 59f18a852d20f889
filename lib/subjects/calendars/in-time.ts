import { runInNewContext } from 'node:vm'
import { invalid } from '@/lib/base/errors'
import { SECOND } from '@/lib/base/time'

const MAX_READING_MS = 2 * SECOND

/** Every page waits while a text is read, and only a timeout can interrupt a parser or a pattern that loops. */
export function readInTime<Result>(read: () => Result, refusal: 'tooComplex' | 'tooSlow'): Result {
  try {
    return runInNewContext('read()', { read }, { timeout: MAX_READING_MS })
  } catch (error) {
    const isLate = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT'
    throw isLate ? invalid('days', `calendars.read.${refusal}`) : error
  }
}
