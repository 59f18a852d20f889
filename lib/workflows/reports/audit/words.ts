import { attempt, isPlainObject, memoize } from 'es-toolkit'
import { formatAmount } from '@/lib/base/currency'
import type { Locale } from '@/lib/base/locale'
import type { JsonObject } from '@/lib/base/schemas'
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/base/time'
import { describeCron } from '@/lib/cron/describe'
import type { AuditFact } from '@/lib/subjects/audit/schemas'
import { intervalOf } from '@/lib/timing/interval'
import { en } from '@/messages/en'
import { fr } from '@/messages/fr'
import {
  BY_NAME_FIELDS,
  codesIn,
  DOLLAR_FIELDS,
  FILE_NAMES,
  FREE_FIELDS,
  HIDDEN_FIELDS,
  ID_FIELDS,
  TEXT_FIELDS,
} from './vocabulary'

type Parts = AuditFact['value']

export interface Reader {
  locale: Locale
  /** The name of each thing whose id the entries hold, as far as the reader may know it. */
  names: Map<string, string>
  /** Told of each field or code that has no words, and is therefore shown as it was stored. */
  onUnworded?(code: string): void
}

const ISO_INSTANT = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/
const UNITS = Object.entries({ day: DAY, hour: HOUR, minute: MINUTE })

const INTERVAL_UNITS = { m: 'minute', h: 'hour', d: 'day', w: 'week' }

const wordsIn = memoize((locale: Locale) => {
  const messages = { en, fr }[locale]
  return {
    fields: messages.audit.fields as Record<string, string>,
    plain: messages.audit.value,
    codes: codesIn(messages),
  }
})

function own<Value>(record: Record<string, Value> | undefined, key: string): Value | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined
}

function joined(items: Parts[], separator: string): Parts {
  return items.flatMap((parts, index) => (index > 0 ? [separator, ...parts] : parts))
}

function isEmpty(value: unknown): boolean {
  return value === null || value === undefined || value === '' || (Array.isArray(value) && value.length === 0)
}

/** An entry's details as labelled facts, with no code or id left in them. */
export function describeDetails(details: JsonObject, reader: Reader): AuditFact[] {
  return Object.entries(details)
    .filter(([key, value]) => !isEmpty(value) && !HIDDEN_FIELDS.has(key))
    .map(([key, value]) => {
      // The file lists a changed MCP server under its own name.
      const [, server] = /^mcpServers\.(.+)/s.exec(key) ?? []
      const field = server ? 'mcpServers' : (FILE_NAMES.get(key) ?? key.replace(/^.*\./, ''))
      const parts = describe(field, server ? { [server]: value } : value, reader, FREE_FIELDS.has(field))
      return { label: labelOf(field, reader), value: parts }
    })
}

function labelOf(field: string, { locale, onUnworded }: Reader): string {
  const label = own(wordsIn(locale).fields, field)
  if (!label) onUnworded?.(field)
  return label ?? field
}

/** `isOwn` marks the top of someone's own object, where `from` and `to` are just keys, as in an email's arguments. */
function describe(field: string, value: unknown, reader: Reader, isOwn = false): Parts {
  const { plain } = wordsIn(reader.locale)
  if (isEmpty(value)) return [plain.none]
  if (typeof value === 'boolean') return [value ? plain.yes : plain.no]
  if (typeof value === 'number') return [describeNumber(field, value, reader.locale)]
  if (typeof value === 'string') return [describeText(field, value, reader)]
  if (Array.isArray(value))
    return joined(
      value.map((item) => describe(field, item, reader)),
      ', ',
    )
  if (!isPlainObject(value) || Object.keys(value).length === 0) return [plain.changed]
  if (!isOwn && isChange(value))
    return joined([describe(field, value.from, reader), describe(field, value.to, reader)], ' → ')
  const members = Object.entries(value).filter(([, member]) => FREE_FIELDS.has(field) || !isEmpty(member))
  return joined(
    members.map(([key, member]) => describeMember(field, key, member, reader)),
    ' · ',
  )
}

function isChange(value: JsonObject): boolean {
  return Object.keys(value).every((key) => key === 'from' || key === 'to')
}

function describeMember(field: string, key: string, value: unknown, reader: Reader): Parts {
  const inner = FREE_FIELDS.has(field) ? field : BY_NAME_FIELDS.get(field)
  if (inner) return [`${key} `, ...describe(inner, value, reader)]
  if (field === 'price') return [`${labelOf(`${key}Price`, reader)} `, ...describe(field, value, reader)]
  return [`${labelOf(key, reader)} `, ...describe(key, value, reader)]
}

function describeNumber(field: string, value: number, locale: Locale): string {
  if (FREE_FIELDS.has(field)) return String(value)
  if (DOLLAR_FIELDS.has(field)) return formatAmount(value, locale)
  if (!field.endsWith('Seconds')) return value.toLocaleString(locale, { maximumFractionDigits: 10 })
  const ms = value * SECOND
  const [unit, length] = UNITS.find(([, each]) => ms > 0 && ms % each === 0) ?? ['second', SECOND]
  return inUnit(ms / length, unit, locale)
}

function inUnit(count: number, unit: string, locale: Locale): string {
  return count.toLocaleString(locale, { style: 'unit', unit, unitDisplay: 'long' })
}

function describeText(field: string, text: string, { locale, names, onUnworded }: Reader): Parts[number] {
  if (TEXT_FIELDS.has(field) || FREE_FIELDS.has(field)) return text
  const { plain, codes } = wordsIn(locale)
  if (ID_FIELDS.some((each) => each === field)) return names.get(text) ?? plain.unknown
  if (ISO_INSTANT.test(text)) return { at: text }
  const words = attempt(() => spell(field, text, locale))[1] ?? own(own(codes, field), text)
  if (!words) onUnworded?.(`${field}: ${text}`)
  return words ?? text
}

/** The words for a field whose codes are too many to list. It throws on one that it cannot read. */
function spell(field: string, code: string, locale: Locale): string | undefined {
  if (field === 'cron') return describeCron({ cron: code }, locale)
  if (field === 'locale') return new Intl.DisplayNames(locale, { type: 'language' }).of(code)
  if (field === 'every') {
    const { count, unit } = intervalOf(code)
    return inUnit(count, INTERVAL_UNITS[unit], locale)
  }
  if (field !== 'holidays') return undefined
  const [country = '', ...region] = code.split('-')
  const name = new Intl.DisplayNames(locale, { type: 'region' }).of(country)
  return region.length > 0 ? `${name} (${region.join('-')})` : name
}
