import type { JsonObject } from '@/lib/base/schemas'
import { EXAMPLE_VALUES, fillInput } from '@/lib/forms/placeholders'
import { MAX_INPUT_BYTES } from './schemas'

/** An input must be within the limit both as it is written and with its dates and times filled in. */
export function isInputTooLarge(input: JsonObject): boolean {
  return [input, fillInput(input, EXAMPLE_VALUES)].some(
    (each) => Buffer.byteLength(JSON.stringify(each)) > MAX_INPUT_BYTES,
  )
}
