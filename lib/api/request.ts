import { isPlainObject } from 'es-toolkit'
import type { Context } from 'hono'
import { invalid, StudioError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/schemas'
import { MAX_BODY_BYTES, readJsonBody } from './body'
import type { Operation } from './operation'

/** The body, query, path and `Idempotency-Key` as one object. A name given twice must have one value. */
export async function readInput(
  context: Context,
  { idempotent, maxBodyBytes = MAX_BODY_BYTES }: Pick<Operation, 'idempotent' | 'maxBodyBytes'> = {},
): Promise<JsonObject> {
  const body = await readJsonBody(context.req.raw, maxBodyBytes)
  if (!isPlainObject(body)) throw new StudioError('invalid_input', 'api.notAnObject')
  const input = new Map<string, unknown>(Object.entries(body))
  const add = (name: string, value: unknown): void => {
    if (input.has(name) && input.get(name) !== value) throw invalid(name, 'api.field.twice', { field: name })
    input.set(name, value)
  }
  for (const [name, all] of Object.entries(context.req.queries())) {
    const values = all.filter((value) => value.trim())
    if (values.length > 0) add(name, values.length > 1 ? values : values[0])
  }
  for (const [name, value] of Object.entries(context.req.param())) add(name, value)
  const idempotencyKey = context.req.header('idempotency-key')
  if (idempotent && idempotencyKey) add('idempotencyKey', idempotencyKey)
  return Object.fromEntries(input)
}
