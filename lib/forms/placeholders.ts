import { isPlainObject, mapValues, minBy } from 'es-toolkit'
import truncate from 'es-toolkit/compat/truncate'
import { distance } from 'fastest-levenshtein'
import type { Phrase } from '@/lib/base/phrase'
import type { JsonObject } from '@/lib/base/schemas'
import { DAY, later } from '@/lib/base/time'
import { localDay } from '@/lib/cron/zone'

/** What the values of a run's placeholders are worked out from. */
export interface RunFacts {
  /** The run's slot or, for a manual run, when it was asked for. */
  at: Date
  timezone: string
  now: Date
  /** The latest earlier slot whose run succeeded. */
  lastSuccessAt: Date | null
  /** Null for a run that has no schedule. */
  scheduleCreatedAt: Date | null
  previousResult: string | null
  /** The result of the run that this one follows. */
  upstreamResult?: string | null
}

/** Every placeholder, and how its value is found. Secrets are apart, since their values are never stored. */
const PLACEHOLDERS = {
  date: ({ at, timezone }) => localDay(at, timezone),
  // The day is taken off the date and not the instant, since a local day may last 23 or 25 hours.
  yesterday: ({ at, timezone }) => localDay(later(new Date(localDay(at, timezone)), -DAY), 'UTC'),
  now: ({ now }) => now.toISOString(),
  since: ({ at, lastSuccessAt, scheduleCreatedAt }) =>
    (lastSuccessAt ?? scheduleCreatedAt ?? later(at, -DAY)).toISOString(),
  previousResult: ({ previousResult }) => previousResult ?? '',
  upstreamResult: ({ upstreamResult }) => upstreamResult ?? '',
} satisfies Record<string, (facts: RunFacts) => string>

export type PlaceholderName = keyof typeof PLACEHOLDERS
export type PlaceholderValues = Partial<Record<PlaceholderName, string>>

export const PLACEHOLDER_NAMES = Object.keys(PLACEHOLDERS) as PlaceholderName[]

/** The values that can be large. A run stores each in a column of its own, and they are fitted in this order. */
export const RESULT_NAMES = ['upstreamResult', 'previousResult'] as const
export type ResultName = (typeof RESULT_NAMES)[number]

/** Every placeholder holds this text, so the database can tell cheaply that an input has none. */
export const PLACEHOLDER_PREFIX = 'studio.'
const PLACEHOLDER = /\{\{\s*studio\.([^{}]*)\}\}/g
const MAX_QUOTED_LENGTH = 80

export const SECRET_PREFIX = 'secret.'
const KNOWN_NAMES = [...PLACEHOLDER_NAMES, `${SECRET_PREFIX}NAME`]

/** Values by name. Without them, the placeholders of secrets stay as they were written. */
export type SecretValues = Record<string, string>

/** The secret that a placeholder's name stands for, if any. Secrets are named in capitals, however they are typed. */
export function secretNameOf(name: string): string | undefined {
  return /^secret\.(\w+)$/.exec(name)?.[1]?.toUpperCase()
}

export function placeholderValuesOf(facts: RunFacts): Required<PlaceholderValues> {
  return mapValues(PLACEHOLDERS, (find) => find(facts))
}

const EXAMPLE_INSTANT = new Date('2027-01-15T08:00:00Z')

/** They have the shape of real values, so that an input can be checked before any run exists. */
export const EXAMPLE_VALUES = placeholderValuesOf({
  at: EXAMPLE_INSTANT,
  timezone: 'UTC',
  now: EXAMPLE_INSTANT,
  lastSuccessAt: null,
  scheduleCreatedAt: null,
  previousResult: 'Some result',
  upstreamResult: 'Some result',
})

export function placeholderText(name: string): string {
  return `{{${PLACEHOLDER_PREFIX}${name}}}`
}

/** The names of the placeholders in a text, known or not. */
export function placeholdersIn(text: string): string[] {
  return Array.from(text.matchAll(PLACEHOLDER), ([, name = '']) => name.trim())
}

/** Makes one pass, so a value is never scanned for placeholders. A name that has no value stays as it was written. */
export function fillText(text: string, values: PlaceholderValues, secrets?: SecretValues): string {
  return text.replace(PLACEHOLDER, (written, typed: string) => {
    const name = typed.trim()
    const secret = secrets && secretNameOf(name)
    if (secret) return secrets[secret] ?? ''
    return Object.hasOwn(values, name) ? (values[name as PlaceholderName] ?? written) : written
  })
}

/** Fills in every text of an input, at any depth. Keys stay as they are, and in their order. */
export function fillInput(input: JsonObject, values: PlaceholderValues, secrets?: SecretValues): JsonObject {
  function fill(value: unknown): unknown {
    if (typeof value === 'string') return fillText(value, values, secrets)
    if (Array.isArray(value)) return value.map(fill)
    return isPlainObject(value) ? mapValues(value, fill) : value
  }
  return mapValues(input, fill)
}

export type InputPath = (string | number)[]

/** Each placeholder of an input, with the path of the text that holds it. */
export function* findPlaceholders(value: unknown, path: InputPath = []): Generator<{ path: InputPath; name: string }> {
  if (typeof value === 'string') {
    for (const name of placeholdersIn(value)) yield { path, name }
  } else if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* findPlaceholders(item, [...path, index])
  } else if (isPlainObject(value)) {
    for (const [key, item] of Object.entries(value)) yield* findPlaceholders(item, [...path, key])
  }
}

/** Says what is wrong with the input's first unknown `studio.` name, and which name is nearest to it. */
export function findUnknownPlaceholder(input: JsonObject): (Phrase & { path: InputPath }) | null {
  for (const { path, name } of findPlaceholders(input)) {
    if (Object.hasOwn(PLACEHOLDERS, name) || secretNameOf(name)) continue
    const typed = truncate(name, { length: MAX_QUOTED_LENGTH })
    const nearest = minBy(KNOWN_NAMES, (known) => distance(typed.toLowerCase(), known.toLowerCase())) ?? ''
    const values = {
      written: placeholderText(typed),
      nearest: placeholderText(nearest),
      known: KNOWN_NAMES.join(', '),
    }
    return { path, key: 'placeholders.unknown', values }
  }
  return null
}
