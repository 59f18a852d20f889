import { isPlainObject } from 'es-toolkit'
import truncate from 'es-toolkit/compat/truncate'
import type { z } from 'zod'
import { type ErrorBody, type ErrorDetails, StudioError } from './errors'
import { MAX_NESTING, tooDeep, tooLarge } from './input-limits'
import type { MessageKey, Phrase, PhraseValues } from './phrase'

type Path = PropertyKey[]
type Issue = z.core.$ZodIssue

/** Above every operation's limit on a body. */
const MAX_INPUT_SIZE = 16 * 1024 * 1024
const MAX_SHOWN_LENGTH = 200
const LONE_SURROGATE = /\p{Surrogate}/u

/**
 * Checks what a caller sent, and throws the first fault as a `StudioError` that names its field. A refinement words its
 * own refusal with `params: {key, values}`.
 */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  refuseUnstorable(input, [], new Map())
  const result = schema.safeParse(input, { reportInput: true })
  if (result.success) return result.data
  const { issues } = result.error
  // A misspelt key also makes the right one missing, and is the better thing to point at.
  throw explain(issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as Issue), [])
}

/**
 * Refuses what PostgreSQL would reject, or what would silently change on its way there, and gives the value's size as
 * JSON, roughly. A server action's input is not JSON text: it may hold any kind of value, and one part many times over.
 */
function refuseUnstorable(value: unknown, path: Path, sizes: Map<object, number>): number {
  if (typeof value === 'string') {
    if (value.includes('\0')) throw refusal(path, 'api.field.nul')
    if (LONE_SURROGATE.test(value)) throw refusal(path, 'api.field.brokenText')
    return value.length
  }
  if (typeof value === 'number' && !Number.isNaN(value)) {
    if (Math.abs(value) > Number.MAX_SAFE_INTEGER) throw refusal(path, 'api.field.inexact')
    return 1
  }
  if (typeof value === 'boolean' || value === null || value === undefined) return 1
  if (!Array.isArray(value) && !isPlainObject(value)) throw refusal(path, 'api.field.notJson')
  if (path.length >= MAX_NESTING) throw tooDeep(fieldOf(path))
  let size = 1
  for (const [key, item] of Object.entries(value)) {
    path.push(key)
    if (key === '__proto__') throw refusal(path, 'api.field.reserved')
    if (!Array.isArray(value)) size += refuseUnstorable(key, path, sizes)
    size += sizes.get(item) ?? refuseUnstorable(item, path, sizes)
    if (size > MAX_INPUT_SIZE) throw tooLarge(MAX_INPUT_SIZE)
    path.pop()
  }
  sizes.set(value, size)
  return size
}

function explain(issue: Issue, parent: Path): StudioError {
  const path = [...parent, ...issue.path]
  if (issue.code === 'unrecognized_keys') return refusal([...path, issue.keys[0] as string], 'api.field.unknown')
  if (issue.code === 'invalid_key' && issue.issues[0]) return explain(issue.issues[0], path)
  if (issue.code === 'invalid_union') {
    const first = issue.errors.map(([fault]) => fault as Issue)
    const closest = first.find((fault) => fault.code !== 'invalid_type' || fault.path.length > 0) ?? first[0]
    if (closest) return explain(closest, path)
  }
  const limit = brokenTimeLimit(issue, path)
  if (limit) return refusal(path, 'api.field.seconds', limit, { limit })
  const { key, values } = cause(issue)
  return refusal(path, key, values)
}

/** Every length of time in the API is in seconds, and its name says so. */
function brokenTimeLimit(issue: Issue, path: Path): ErrorBody['limit'] {
  if (!String(path.at(-1)).endsWith('Seconds')) return undefined
  if (issue.code === 'too_small') return { side: 'least', seconds: Number(issue.minimum) }
  return issue.code === 'too_big' ? { side: 'most', seconds: Number(issue.maximum) } : undefined
}

function cause(issue: Issue): Phrase {
  switch (issue.code) {
    case 'invalid_type':
      if (issue.input === undefined) return { key: 'api.field.required' }
      return { key: 'api.field.type', values: { type: issue.expected } }
    case 'invalid_value':
      if (issue.input === undefined) return { key: 'api.field.required' }
      return { key: 'api.field.oneOf', values: { choices: issue.values.map(String).join(', ') } }
    case 'invalid_format':
      return { key: 'api.field.format', values: { format: issue.format } }
    case 'too_small':
      if (issue.origin === 'string' && issue.minimum === 1) return { key: 'api.field.required' }
      return bound('api.field.tooSmall', issue.origin, issue.minimum, issue.inclusive)
    case 'too_big':
      return bound('api.field.tooBig', issue.origin, issue.maximum, issue.inclusive)
    case 'custom':
      return issue.params?.key ? (issue.params as Phrase) : { key: 'api.field.other', values: { cause: issue.message } }
    default:
      return { key: 'api.field.other', values: { cause: issue.message } }
  }
}

function bound(key: MessageKey, origin: string, edge: number | bigint, inclusive = true): Phrase {
  return { key, values: { kind: inclusive ? origin : 'exclusive', limit: Number(edge) } }
}

function refusal(path: Path, key: MessageKey, values?: PhraseValues, extra?: ErrorDetails['extra']): StudioError {
  const field = fieldOf(path)
  return new StudioError('invalid_input', key, { field, extra, values: { field: field ?? 'body', ...values } })
}

function fieldOf(path: Path): string | undefined {
  return truncate(path.map(String).join('.'), { length: MAX_SHOWN_LENGTH }) || undefined
}
