import { toIso } from '@/lib/base/time'
import { describeTiming } from '@/lib/timing/describe'
import { readTiming } from '@/lib/timing/read'
import { slotsOf } from '@/lib/timing/slots'
import { dependsOnDaysOff } from '@/lib/timing/timing'
import { sayWarning, timingWarnings } from '@/lib/timing/warnings'
import type { DeclaredSchedule } from './declared'

/** A timing as the command line prints it. Only its own kind is given, but `cron` always is. */
interface WrittenTiming {
  cron: string | null
  every?: string
  at?: string
  after?: string
  timezone: string
}

/** What a timing will do, as far as can be told with no database. */
export interface DueTimes extends WrittenTiming {
  description: string
  runsPerDay: number
  next: string[]
  warnings: string[]
}

type Terms = Pick<DeclaredSchedule, 'timing'> & Partial<Pick<DeclaredSchedule, 'policies' | 'calendars'>>

export function nextRunsOf(terms: Terms, now: Date, count: number): DueTimes {
  const timing = readTiming({ ...terms.policies, ...terms.timing }, now)
  const { cron, every, at, after, timezone } = timing
  const slots = slotsOf(timing)
  return {
    cron,
    every: every ?? undefined,
    at: toIso(at) ?? undefined,
    after: after ?? undefined,
    timezone,
    description: describeTiming(timing, 'en', after ?? undefined),
    runsPerDay: slots.pace(now).average,
    next: slots.following(now, count).map((run) => run.toISOString()),
    warnings: [...timingWarnings(timing, now).map((warning) => sayWarning(warning, 'en')), ...caveatsOf(terms)],
  }
}

/** What only the database knows: a calendar's days, and the id from which a spread is drawn. */
export function caveatsOf({ timing, policies, calendars = [] }: Terms): string[] {
  const effect = dependsOnDaysOff({ ...policies, ...timing }) ? 'moved' : 'skipped'
  const spread = policies?.spreadSeconds
  return [
    ...(calendars.length > 0
      ? [`Slots on the days off of ${calendars.join(', ')} are listed, and will be ${effect}.`]
      : []),
    ...(timing.every && !policies?.startsAt
      ? ['With no startsAt, it is counted from the minute after it is first stored.']
      : []),
    ...(spread ? [`Its spread starts each run up to ${spread} s after the time listed.`] : []),
  ]
}
