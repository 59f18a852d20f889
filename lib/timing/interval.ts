import { sumBy } from 'es-toolkit'
import { invalid } from '@/lib/base/errors'
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/base/time'
import { plainText } from '@/lib/cron/typed-text'

const MAX_INTERVAL_DAYS = 366
const MAX_TYPED_LENGTH = 60

const UNIT_MS = { m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY }

type IntervalUnit = keyof typeof UNIT_MS

export interface Interval {
  count: number
  unit: IntervalUnit
  ms: number
  /** Days and weeks keep their time of day through a clock change. Minutes and hours are elapsed time. */
  keepsWallTime: boolean
}

/** In English and French, without accents. */
const UNIT_NAMES: [RegExp, number][] = [
  [/^(s|secs?|seconde?s?)$/, SECOND],
  [/^(m|mn|mins?|minutes?)$/, MINUTE],
  [/^(h|hrs?|hours?|heures?)$/, HOUR],
  [/^(d|days?|j|jours?)$/, DAY],
  [/^(w|wks?|weeks?|sem|semaines?)$/, UNIT_MS.w],
]
const MONTHS_OR_YEARS = /^(mos?|mths?|months?|mois|y|yrs?|years?|ans?|annees?)$/
const EVERY = /^(?:@?every|each|chaque|tous les|toutes les)\s+/
/** A comma before three digits may separate thousands, so it is not read as a decimal mark. */
const PART = /(\d+(?:\.\d+|,\d\d?(?!\d))?)\s*([a-z]+)\.?(?:\s+(?:and|et)\b)?\s*/g

/** Reads an interval as it is stored. */
export function intervalOf(every: string): Interval {
  const [, digits, unit] = /^([1-9]\d*)([mhdw])$/.exec(every) ?? []
  if (!unit) throw invalid('every', 'timing.refusal.interval', { text: every })
  const [count, unitMs] = [Number(digits), UNIT_MS[unit as IntervalUnit]]
  return { count, unit: unit as IntervalUnit, ms: count * unitMs, keepsWallTime: unitMs >= DAY }
}

/** Tidies an interval as people type it, such as `90 min`, `2 Weeks` or `1h30`, or refuses it with the cause. */
export function readInterval(typed: string): string {
  const text = typed.trim().slice(0, MAX_TYPED_LENGTH)
  const line = plainText(text)
    .toLowerCase()
    .replace(EVERY, '')
    .replace(/^(?=[a-z]{3})/, '1')
    .replace(/(?<=\d\s?h\s?[0-5]\d)$/, 'm')
  const unreadable = invalid('every', 'timing.refusal.interval', { text })
  if (!line || text !== typed.trim() || line.replace(PART, '')) throw unreadable

  const parts = Array.from(line.matchAll(PART), ([, number = '', name = '']) => {
    if (MONTHS_OR_YEARS.test(name)) throw invalid('every', 'timing.refusal.months')
    const unitMs = UNIT_NAMES.find(([names]) => names.test(name))?.[1]
    if (!unitMs) throw unreadable
    return { unitMs, ms: Math.round(Number(number.replace(',', '.')) * unitMs) }
  })
  const ms = sumBy(parts, (part) => part.ms)
  if (ms > MAX_INTERVAL_DAYS * DAY) throw invalid('every', 'timing.refusal.tooLong', { days: MAX_INTERVAL_DAYS })
  if (ms === 0 || ms % MINUTE !== 0) throw invalid('every', 'timing.refusal.wholeMinutes')

  // The largest unit that was typed is kept where it fits, and elapsed time never turns into days or the reverse.
  const largest = Math.max(MINUTE, ...parts.map(({ unitMs }) => unitMs))
  const units = largest >= DAY ? (['w', 'd'] as const) : (['h', 'm'] as const)
  const unit = units.find((each) => UNIT_MS[each] <= largest && ms % UNIT_MS[each] === 0)
  if (!unit) throw invalid('every', 'timing.refusal.wholeDays', { text })
  return `${ms / UNIT_MS[unit]}${unit}`
}
