import type { JsonObject } from '@/lib/base/schemas'
import { fillInput } from '@/lib/forms/placeholders'
import type { RunRow } from './row'

export type StoredInput = Pick<RunRow, 'input' | 'placeholderValues' | 'previousResult'>

/**
 * The input that the agent gets. A run stores its input as it was written, and its first attempt fixes the values
 * beside it, so every reader gets the same text and no value is ever scanned. Until then, this is the written input.
 */
export function filledInput({ input, placeholderValues, previousResult }: StoredInput): JsonObject {
  if (!placeholderValues) return input
  return fillInput(input, previousResult === null ? placeholderValues : { ...placeholderValues, previousResult })
}
