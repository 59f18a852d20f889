import type { Locale } from '@/lib/base/locale'
import { type Phrase, say } from '@/lib/base/phrase'
import { DAY } from '@/lib/base/time'
import { nextClockChange } from '@/lib/cron/clock-changes'
import type { Suggestion } from '@/lib/cron/suggest'
import { cronWarnings } from '@/lib/cron/warnings'
import { intervalOf } from './interval'
import type { Timing } from './timing'

export interface Warning {
  code: string
  phrase: Phrase
  suggestion?: Suggestion
}

/** What a valid timing will do that its sentence does not say. */
export function timingWarnings({ cron, every, timezone }: Timing, now: Date): Warning[] {
  if (cron) return cronWarnings({ cron, timezone }, now)
  const interval = every ? intervalOf(every) : null
  if (!interval || interval.keepsWallTime || interval.ms % DAY !== 0) return []
  if (!nextClockChange(now.getTime(), now.getTime() + 366 * DAY, timezone)) return []
  return [{ code: 'clock_shifts', phrase: { key: 'timing.driftsOnClock', values: { fix: `${interval.ms / DAY}d` } } }]
}

/** The warning in words, followed by what was probably meant. */
export function sayWarning({ phrase, suggestion }: Warning, locale: Locale): string {
  const warning = say(locale, phrase.key, phrase.values)
  if (!suggestion) return warning
  if ('cron' in suggestion) return `${warning} ${say(locale, 'timing.meantCron', suggestion)}`
  const { count, unit } = intervalOf(suggestion.every)
  return `${warning} ${say(locale, 'timing.meantInterval', { ...suggestion, count, unit })}`
}
