import { LRUCache } from 'lru-cache'
import type { Locale } from '@/lib/base/locale'
import { say } from '@/lib/base/phrase'
import { describeCron } from '@/lib/cron/describe'
import { intervalOf } from './interval'
import { isMoved, type Timing } from './timing'
import { wallOf } from './wall-clock'

const formats = new LRUCache<string, Intl.DateTimeFormat>({ max: 20 })

/**
 * The timing as a sentence. It names no zone and no clock change, so show the next runs beside it. `upstreamName` is
 * that of the schedule which it follows, if the reader may know it.
 */
export function describeTiming(timing: Timing, locale: Locale, upstreamName?: string): string {
  const sentence = describeKind(timing, locale, upstreamName)
  return isMoved(timing) ? say(locale, 'timing.moved', { sentence, onDayOff: timing.onDayOff ?? '' }) : sentence
}

function describeKind({ cron, every, at, startsAt, timezone }: Timing, locale: Locale, name?: string): string {
  if (cron) return describeCron({ cron }, locale)
  const instant = every ? startsAt : at
  if (!instant) return name ? say(locale, 'timing.after', { name }) : say(locale, 'timing.afterAnother')

  const wall = wallOf(instant.getTime(), timezone)
  const time = new Date(wall).toISOString().slice(11, 19).replace(/:00$/, '')
  if (!every) return say(locale, 'timing.at', { date: format(wall, locale, { dateStyle: 'full' }), time })
  const { count, unit, keepsWallTime } = intervalOf(every)
  const date = format(wall, locale, { dateStyle: 'long' })
  const start = keepsWallTime ? date : say(locale, 'timing.dateAndTime', { date, time })
  return say(locale, 'timing.every', { count, unit, time, start, weekday: format(wall, locale, { weekday: 'long' }) })
}

/** A list describes many timings, and making a format costs far more than using one. */
function format(wall: number, locale: Locale, options: Intl.DateTimeFormatOptions): string {
  const key = `${locale} ${JSON.stringify(options)}`
  const known = formats.get(key) ?? new Intl.DateTimeFormat(locale, { ...options, timeZone: 'UTC' })
  formats.set(key, known)
  const text = known.format(wall)
  return locale === 'fr' ? text.replace(/\b1 /, '1er ') : text
}
