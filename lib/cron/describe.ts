import cronstrue from 'cronstrue'
import 'cronstrue/locales/fr.js'
import { LRUCache } from 'lru-cache'
import type { Locale } from '@/lib/base/locale'
import { say } from '@/lib/base/phrase'
import type { Field } from './field'
import { type Pattern, patternOf } from './pattern'
import type { CronTiming } from './read'
import { unevenFields } from './warnings'

/** What cronstrue says for `L`. */
const LAST_DAY = /on the last day of the month|le dernier jour du mois/

const FRENCH_SLIPS: [RegExp, string][] = [
  [/^(?=\d)/, 'À '],
  [/(?<![\d:] et |\d)1 minutes/g, '1 minute'],
  [/\b(le|du) 1(?=[ ,])/g, '$1 1er'],
  [/\bde (\p{L}+di|dimanche) à /gu, 'du $1 au '],
  [/(?<=du mois, et )(\p{L}+di|dimanche)\b/gu, 'le $1'],
  [/\bde (avril|août|octobre)/g, 'd’$1'],
  [/\bsecond\b/g, 'deuxième'],
  [/(tous les \d+ jours)(?=,|$)/g, '$1 du mois'],
  [/(heure(?: pile)?), (?=\d\d:)/g, '$1, à '],
  [/(?<!du mois), et /g, ' et '],
  [/'/g, '’'],
]

const sentences = new LRUCache<string, string>({ max: 5000 })

/** The expression as a sentence. It names no zone and no clock change, so show the next runs beside it. */
export function describeCron({ cron }: Pick<CronTiming, 'cron'>, locale: Locale): string {
  const key = `${locale} ${cron}`
  const sentence = sentences.get(key) ?? describePattern(patternOf(cron), locale)
  sentences.set(key, sentence)
  return sentence
}

function describePattern(pattern: Pattern, locale: Locale): string {
  const { minute, hour, day, month, weekday, fixedTime } = pattern
  // "Every 45 minutes" would be false of a step that starts again each hour, so its values are listed instead.
  const uneven = unevenFields(pattern)
  const times = [minute, hour].map((field) => (uneven.includes(field) ? field.values.join() : field.text)).join(' ')
  const hasOwnWords = day.text.includes('W')
  // "Every 2 days of the week" does not say which.
  const weekdays = weekday.text.includes('/') ? [...weekday.values, ...weekday.relativeDays].join() : weekday.text
  const days = `${hasOwnWords ? 'L' : day.text} ${month.text} ${weekdays}`
  const draft = cronstrue.toString(`${times} ${days}`, {
    locale,
    use24HourTimeFormat: true,
    // Adds "every day" to what would be a bare time.
    verbose: fixedTime && days === '* * *',
  })
  const sentence = hasOwnWords ? draft.replace(LAST_DAY, describeDays(day, locale)) : draft
  if (locale !== 'fr') return sentence
  return FRENCH_SLIPS.reduce((text, [slip, mended]) => text.replace(slip, mended), sentence)
}

/** cronstrue cannot list days such as `15W`, and knows no working days, so these are worded here. */
function describeDays({ values, relativeDays }: Field, locale: Locale): string {
  const items = [...values.map(String), ...relativeDays].map((item) => {
    const kind = item.replace(/^\d+/, 'N')
    return say(locale, 'cron.dayOfMonth', { kind, day: Number.parseInt(item, 10) || 0 })
  })
  return say(locale, 'cron.daysOfMonth', { days: new Intl.ListFormat(locale).format(items) })
}
