import { v4 as newKey } from 'uuid'
import type { InputOf, OperationName, OutputOf, Result } from '@/lib/server/runtime'

/** The idempotency key of each request that is not known to have worked. It outlives dialogs and pages. */
const unsettled = new Map<string, string>()

/** JSON would turn a mistyped number into null, which clears a setting. As text, it is refused. */
function keepNonNumbers(_key: string, value: unknown): unknown {
  return typeof value === 'number' && !Number.isFinite(value) ? String(value) : value
}

/**
 * Asks for a change, and throws if Studio does not answer. A request keeps its key until it works, so that trying
 * again after no answer creates one thing.
 */
export async function perform<Name extends OperationName>(
  workspace: string,
  name: Name,
  input: InputOf<Name>,
): Promise<Result<OutputOf<Name>>> {
  const path = `/w/${workspace}/change/${name}`
  const body = JSON.stringify(input, keepNonNumbers)
  const request = path + body
  const key = unsettled.get(request) ?? newKey()
  unsettled.set(request, key)
  const headers = { 'content-type': 'application/json', 'idempotency-key': key }
  const result: Result<OutputOf<Name>> = await (await fetch(path, { method: 'POST', headers, body })).json()
  // A proxy may answer in Studio's place, with JSON of its own.
  if (typeof result.ok !== 'boolean') throw new Error('The answer is not from Studio.')
  // What the key made may have been deleted since, and the person must then be able to make another.
  if (result.ok || result.error.code === 'not_found') unsettled.delete(request)
  return result
}
