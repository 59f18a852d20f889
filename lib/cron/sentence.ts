import { type Preset, toCron } from './presets'

// Reads the timing at the start or the end of a sentence, in English or French. A timing that is only partly
// understood is not read at all, since a near miss would be easy to overlook.

const DAYS = [
  'sunday|dimanche',
  'monday|lundi',
  'tuesday|mardi',
  'wednesday|mercredi',
  'thursday|jeudi',
  'friday|vendredi',
  'saturday|samedi',
]
const DAY = `(?:${DAYS.join('|')})s?`
const EVERY = '(?:every|each|on|chaque|tous les|toutes les|les?)'
const WORKDAYS = '(?:week|work|working |business )days?|jours? (?:ouvrés?|de (?:la )?semaine)'
const PART = '(?:morning|afternoon|evening|matin|après-midi|soir)s?'
const MONTH_DAY =
  '(?:on the|le) (?<day>\\d\\d?)(?:st|nd|rd|th|er)? (?:of (?:each|every|the) month|de chaque mois|du mois)'
const DATES = `${MONTH_DAY}|daily|en semaine|${EVERY} (?:${WORKDAYS}|days?|jours?|${PART}|${DAY}(?:(?:,|,? and| et) ${DAY})*)(?: ${PART})?`
const TIME =
  "(?:at|à) (?:noon|midi|(?<hour>\\d\\d?)(?:(?:[:.]| ?h ?)(?<minute>\\d\\d)| ?h(?:eures?)?| o[’']clock)?(?: ?(?<half>[ap])\\.?m\\.?)?)"
const STEP = `hourly|${EVERY} (?:(?<count>\\d+) )?(?<unit>minute|hour|heure)s?`
const TIMINGS = [`(?:${DATES}),? ${TIME}`, `${TIME},? (?:${DATES})`, DATES, STEP]

/** Words that would change the timing beside them, such as "and at 17", "except in August" or "Paris time". */
const QUALIFIES_AFTER =
  /^(?:\d|(?:at|à|and|et|or|ou|to|of|in|on|de|du|en|from|between|entre|until|jusqu\S*|except|sauf|but|utc|gmt|[ecmp][sd]?t|ces?t|heure|\S+ time|\S+ \S+ time)[\s,])/i
const QUALIFIES_BEFORE =
  /(?:\d|[\s,](?:and|et|or|ou|except|sauf|not|but|every|chaque|weeks?|semaines?|days?|jours?|months?|mois))$/i

export interface Sentence {
  /** Null when it holds no timing that is wholly understood. */
  cron: string | null
  /** The sentence without that timing. */
  rest: string
}

export function readSentence(typed: string): Sentence {
  const text = typed.normalize().replace(/\s+/g, ' ').trim()
  const leading = firstMatch(text, (timing) => `^(?:${timing})(?: ?[,:] ?| )`)
  const match = leading ?? firstMatch(text, (timing) => `,? (?:${timing})[.!]?$`)
  const preset = match && presetOf(match)
  if (!match || !preset) return { cron: null, rest: text }
  const rest = leading ? text.slice(match[0].length) : text.slice(0, match.index)
  return (leading ? QUALIFIES_AFTER : QUALIFIES_BEFORE).test(rest)
    ? { cron: null, rest: text }
    : { cron: toCron(preset), rest }
}

function firstMatch(text: string, placed: (timing: string) => string): RegExpExecArray | undefined {
  return TIMINGS.map((timing) => new RegExp(placed(timing), 'i').exec(text)).find((match) => match !== null)
}

function presetOf({ 0: words, groups = {} }: RegExpExecArray): Preset | null {
  const has = (pattern: string): boolean => new RegExp(pattern, 'i').test(words)
  const every = Number(groups.count ?? 1)
  // Cron starts counting afresh each hour and each day, so only a divisor keeps its rhythm.
  if (groups.unit?.toLowerCase() === 'minute') return every < 60 && 60 % every === 0 ? { kind: 'minutes', every } : null
  if (groups.unit || has('hourly')) {
    if (every === 1) return { kind: 'hourly', minute: 0 }
    return every < 24 && 24 % every === 0 ? { kind: 'hours', every, minute: 0 } : null
  }

  const time = { hour: hourOf(groups, has), minute: Number(groups.minute ?? 0) }
  if (time.hour > 23 || time.minute > 59) return null
  const day = Number(groups.day)
  if (groups.day) return day >= 1 && day <= 31 ? { kind: 'monthlyDay', day, ...time } : null
  const weekdays = has(`${WORKDAYS}|en semaine`)
    ? [1, 2, 3, 4, 5]
    : DAYS.flatMap((name, index) => (has(name) ? index : []))
  return weekdays.length > 0 ? { kind: 'weekly', weekdays, ...time } : { kind: 'daily', ...time }
}

function hourOf({ hour, half }: Record<string, string | undefined>, has: (pattern: string) => boolean): number {
  const [isAfternoon, isEvening] = [has('afternoon|après-midi'), has('evening|soir')]
  if (hour === undefined) return has('at noon|à midi') ? 12 : isEvening ? 18 : isAfternoon ? 14 : 9
  const isLate = half ? half.toLowerCase() === 'p' : isAfternoon || isEvening
  return Number(hour) <= 12 && (half || isLate) ? (Number(hour) % 12) + (isLate ? 12 : 0) : Number(hour)
}
