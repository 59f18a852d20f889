import type ICAL from 'ical.js'

type Rule = Record<string, unknown>

const ALWAYS = ['freq', 'interval', 'count', 'until', 'wkst']

/** The parts that ical.js expands rightly, for each frequency. It takes others without a word, and gets them wrong. */
const EXPANDED: Record<string, string[]> = {
  YEARLY: ['bymonth', 'bymonthday', 'byday', 'bysetpos', 'byyearday'],
  MONTHLY: ['bymonth', 'bymonthday', 'byday', 'bysetpos'],
  WEEKLY: ['bymonth', 'byday'],
}
const EXPANDED_OTHERWISE = ['bymonth', 'bymonthday', 'byday']

/** The first part of an event's repetition that cannot be expanded rightly, as the file writes it. */
export function unsupportedPart(event: ICAL.Component): string | undefined {
  if (event.hasProperty('exrule')) return 'EXRULE'
  for (const property of event.getAllProperties('rrule')) {
    const rule: Rule = property.toJSON()[3]
    const part = Object.keys(rule).find((name) => !isExpanded(name, rule))
    if (part) return `${part}=${rule[part]}`.toUpperCase()
  }
  return undefined
}

function isExpanded(part: string, rule: Rule): boolean {
  if (ALWAYS.includes(part)) return true
  if (!(EXPANDED[String(rule.freq)] ?? EXPANDED_OTHERWISE).includes(part)) return false
  const values = [rule[part]].flat().map(String)
  const isInOneMonth = rule.freq === 'MONTHLY' || [rule.bymonth ?? []].flat().length === 1
  switch (part) {
    case 'byday':
      return values.every((day) => !/\d\d/.test(day))
    case 'bysetpos':
      return isInOneMonth && 'byday' in rule && !('bymonthday' in rule)
    case 'byyearday':
      return Object.keys(rule).every((other) => other === part || ALWAYS.includes(other))
    case 'bymonthday':
      if (values.some((day) => day.startsWith('-'))) return rule.freq === 'MONTHLY' && !('byday' in rule)
      return rule.freq !== 'YEARLY' || 'bymonth' in rule
    default:
      return true
  }
}
