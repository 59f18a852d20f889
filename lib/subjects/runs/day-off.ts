import type { Locale } from '@/lib/base/locale'
import { say } from '@/lib/base/phrase'
import { inLocale } from '@/lib/base/translated'

/** A sentence that names a day off. The name is as a calendar or a skipped run stores it. */
export function describeDayOff(name: string, locale: Locale): string {
  return say(locale, 'calendars.named.sentence', { name: inLocale(name, locale) })
}
