import type { Locale } from '@/lib/base/locale'
import { say } from '@/lib/base/phrase'
import { inLocale } from '@/lib/base/translated'
import { describeDayOff } from '@/lib/subjects/runs/day-off'
import type { Hindrance } from './forecast'

/** A label of a few words for why a slot will not run. */
export function labelHindrance(reason: Hindrance, locale: Locale, dayName?: string | null): string {
  const isOwn = reason === 'not_started' || reason === 'ended' || reason === 'already_run' || reason === 'held'
  const label = say(locale, isOwn ? `explain.label.${reason}` : `reasons.label.${reason}`)
  return dayName ? say(locale, 'calendars.named.label', { label, name: inLocale(dayName, locale) }) : label
}

/** A sentence on what will become of a slot, and on what would change that. */
export function describeHindrance(reason: Hindrance, locale: Locale, dayName?: string | null): string {
  const sentence = say(locale, 'explain.hindrance', { reason })
  return dayName ? `${sentence} ${describeDayOff(dayName, locale)}` : sentence
}
