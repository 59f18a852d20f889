import { findUnknownPlaceholder } from '@/lib/forms/placeholders'
import type { DeclaredSchedule } from './declared'
import { type Fault, fault } from './problems'

/**
 * This is not among the file's rules, since a schedule that is stored with such text already must not stop Studio from
 * starting. The caller decides whether it is an error.
 */
export function unknownPlaceholderFaults({ input, inputPath }: DeclaredSchedule): Fault[] {
  const unknown = findUnknownPlaceholder(input)
  return unknown ? [fault([...inputPath, ...unknown.path], unknown.key, unknown.values)] : []
}
