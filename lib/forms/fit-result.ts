import { isPlainObject } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'
import { fillInput, findPlaceholders, type PlaceholderValues, type ResultName } from './placeholders'
import type { Form, FormField } from './schema'
import { givenValue } from './values'

/** Ends a result that was cut short. */
export const CUT_MARK = '[…]'

export interface InputLimits {
  form: Form | null
  maxBytes: number
}

/**
 * A result, cut as little as keeps the filled input within its limits. A run is never failed for it, since
 * only a success replaces the previous result and every later run would fail too.
 */
export function fitResult(
  input: JsonObject,
  values: PlaceholderValues,
  result: string,
  { form, maxBytes }: InputLimits,
  name: ResultName = 'previousResult',
): string {
  const uses = [...findPlaceholders(input)].filter((found) => found.name === name).length

  function fits(text: string): boolean {
    // This comes first so that thousands of uses of a long result are never built.
    if (uses * text.length > maxBytes) return false
    const filled = fillInput(input, { ...values, [name]: text })
    return Buffer.byteLength(JSON.stringify(filled)) <= maxBytes && !hasOverlongText(form?.fields ?? [], filled)
  }

  if (fits(result)) return result
  const characters = [...result]
  const cutAt = (length: number): string => (length === 0 ? '' : characters.slice(0, length).join('') + CUT_MARK)
  let [fitting, tooLong] = [0, characters.length]
  while (tooLong - fitting > 1) {
    const middle = Math.floor((fitting + tooLong) / 2)
    if (fits(cutAt(middle))) fitting = middle
    else tooLong = middle
  }
  return cutAt(fitting)
}

function hasOverlongText(fields: FormField[], values: JsonObject): boolean {
  return fields.some((field) => {
    const value = givenValue(field, values)
    if (Array.isArray(value))
      return value.some((row) => isPlainObject(row) && hasOverlongText(field.item_fields ?? [], row))
    const most = field.validation?.max_length
    return typeof value === 'string' && most !== undefined && value.length > most && [...value].length > most
  })
}
