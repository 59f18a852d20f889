import { say } from '@/lib/core/phrase'
import { later } from '@/lib/core/time'
import { describeTiming, runsPerDay } from '@/lib/cron/describe'
import { nextRuns } from '@/lib/cron/next'
import type { Timing } from '@/lib/cron/read'
import { timingWarnings } from '@/lib/cron/warnings'
import type { Policies } from './declared'

/** What a timing will do, as far as can be told with no database: days off and spread are left aside. */
export interface Outlook extends Timing {
  description: string
  runsPerDay: number
  next: string[]
  warnings: string[]
}

export function outlookOf(timing: Timing, { startsAt, endsAt }: Policies, now: Date, count: number): Outlook {
  const after = startsAt && startsAt > now ? later(startsAt, -1) : now
  const next = nextRuns(timing, after, count).filter((run) => !endsAt || run <= endsAt)
  return {
    ...timing,
    description: describeTiming(timing, 'en'),
    runsPerDay: runsPerDay(timing, now).average,
    next: next.map((run) => run.toISOString()),
    warnings: timingWarnings(timing, now).map(({ phrase }) => say('en', phrase.key, phrase.values)),
  }
}
