import type { JsonObject } from '@/lib/base/schemas'
import { fillInput, RESULT_NAMES, type ResultName, type SecretValues } from '@/lib/forms/placeholders'
import type { RunRow } from './row'

export type StoredInput = Pick<RunRow, 'input' | 'placeholderValues' | ResultName>

/**
 * The input that the agent gets. A run stores its input as it was written, and its first attempt fixes the values
 * beside it, so every reader gets the same text and no value is ever scanned. Until then, this is the written input.
 * Only a request that is about to leave is given `secrets`.
 */
export function filledInput({ input, placeholderValues, ...results }: StoredInput, secrets?: SecretValues): JsonObject {
  if (!placeholderValues) return input
  const values = { ...placeholderValues }
  for (const name of RESULT_NAMES) values[name] = results[name] ?? values[name]
  return fillInput(input, values, secrets)
}
