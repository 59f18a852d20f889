import { isEqual, union } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'
import type { RequestContent } from '@/lib/protocol/requests'
import { storableJson } from '@/lib/protocol/text'

const MOST_VALUES = 50
const MAX_VALUE_LENGTH = 1000

/**
 * What the audit log keeps of an answer: a tool call's arguments, each changed one as `{from, to}`, or the values
 * that were given. They are cut to size, since the log outlives the request and a page of it must stay small.
 */
export function auditedValues(request: RequestContent, input: JsonObject | null): JsonObject {
  if (request.kind !== 'tool') return input ? { input: kept(Object.keys(input), (name) => cut(input[name])) } : {}
  const asked = request.arguments
  const approved = input ?? asked
  const names = union(Object.keys(asked), Object.keys(approved))
  const changed = names.filter((name) => !isEqual(asked[name], approved[name]))
  const values = kept(union(changed, names), (name) =>
    changed.includes(name) ? { from: cut(asked[name]), to: cut(approved[name]) } : cut(asked[name]),
  )
  return { server: request.server, arguments: values }
}

function kept(names: string[], read: (name: string) => unknown): JsonObject {
  const entries = names.slice(0, MOST_VALUES).map((name) => [cut(name), read(name)])
  return storableJson(Object.fromEntries(entries))
}

function cut(value: unknown = null): unknown {
  const text = typeof value === 'string' ? value : JSON.stringify(value)
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH - 1)}…` : value
}
