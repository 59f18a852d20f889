import type { Locale } from '@/lib/base/locale'
import { say, sayTime } from '@/lib/base/phrase'
import { describeRun } from '@/lib/subjects/runs/sentence'
import type { RetryFacts } from './retry-sql'

/** The try by which a slot counts, unless that is its first. */
export function lastMade(retries: RetryFacts[]): RetryFacts | undefined {
  return retries.findLast(({ state, startedAt }) => startedAt !== null || state === 'failed')
}

/** Sentences on where a slot's tries stand, to follow those on its first. */
export function describeRetries(retries: RetryFacts[], locale: Locale, timezone: string): (string | null)[] {
  const made = lastMade(retries)
  return retries
    .filter(({ tryNumber }) => tryNumber >= (made?.tryNumber ?? 0))
    .flatMap((retry) => {
      const values = { number: retry.tryNumber, state: retry.state, time: sayTime(locale, retry.dueAt, timezone) }
      return [say(locale, 'recovery.try.outcome', values), describeRun(retry, locale)]
    })
}
