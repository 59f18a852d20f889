import { isPlainObject } from 'es-toolkit'
import { z } from 'zod'
import type { Phrase } from '@/lib/base/phrase'
import type { JsonObject } from '@/lib/base/schemas'
import { createPatternCheck, type PatternCheck } from './patterns'
import { EXAMPLE_VALUES, fillInput } from './placeholders'
import type { Form, FormField } from './schema'
import { findSecrets } from './secret-names'
import { givenValue, isActive, isEmpty } from './values'

export const MAX_INPUT_PROBLEMS = 100
const MAX_LIST_ITEMS = 1000
/** Each row of a list adds values to check. Those beyond this many are left for the agent to validate. */
const MAX_CHECKED_VALUES = 10_000
const QUOTED_LENGTH = 80
const OPTIONS_NAMED = 10

export interface InputProblem extends Phrase {
  /** Dotted path inside the input, such as `recipients.0.email`. */
  field: string
}

const dateSchema = z.iso.date()

/**
 * Returns what the agent's form would not accept, with at most one problem for each field. The input is never altered.
 * Keys that the form does not know, or whose field is inactive, are left for the agent to validate. A placeholder
 * passes where an example of its value would.
 */
export function checkInput(form: Form | null, input: JsonObject): InputProblem[] {
  const problems: InputProblem[] = []
  const mismatches = createPatternCheck()
  let checksLeft = MAX_CHECKED_VALUES

  function checkFields(fields: FormField[], values: JsonObject, prefix: string): void {
    for (const field of fields) {
      if (checksLeft-- <= 0 || problems.length === MAX_INPUT_PROBLEMS) return
      if (!isActive(field, fields, values)) continue
      const path = `${prefix}${field.id}`
      const value = givenValue(field, values)
      const problem = checkValue(field, value, mismatches)
      if (problem) problems.push({ field: path, key: problem.key, values: { label: field.label, ...problem.values } })
      else if (field.type === 'list' && field.item_fields && Array.isArray(value)) {
        for (const [index, row] of value.entries()) checkFields(field.item_fields, row, `${path}.${index}.`)
      }
    }
  }

  if (form) checkFields(form.fields, fillInput(input, EXAMPLE_VALUES), '')
  return problems
}

function checkValue(field: FormField, value: unknown, mismatches: PatternCheck): Phrase | null {
  if (field.type === 'file') return field.required ? { key: 'form.problem.file' } : null
  if (value === undefined && !isEmpty(field.default)) return null
  if (field.required && isEmpty(value)) return { key: 'form.problem.required' }
  if (value === undefined || value === null) return null
  if (Array.isArray(value) && value.length > MAX_LIST_ITEMS) {
    return { key: 'form.problem.manyItems', values: { limit: MAX_LIST_ITEMS } }
  }
  const problem = checkType(field, value)
  if (problem || isEmpty(value)) return problem
  return checkOptions(field, value) ?? checkValidation(field, value, mismatches)
}

function isChoice(value: unknown): boolean {
  return ['string', 'number', 'boolean'].includes(typeof value)
}

function checkType(field: FormField, value: unknown): Phrase | null {
  switch (field.type) {
    case 'boolean':
      return typeof value === 'boolean' ? null : { key: 'form.problem.boolean' }
    case 'integer':
      return Number.isSafeInteger(value) ? null : { key: 'form.problem.integer' }
    case 'number':
      return Number.isFinite(value) ? null : { key: 'form.problem.number' }
    case 'date':
      return value === '' || dateSchema.safeParse(value).success ? null : { key: 'form.problem.date' }
    case 'select':
    case 'resource_ref':
      return isChoice(value) ? null : { key: 'form.problem.choice' }
    case 'multi_select':
      return Array.isArray(value) && value.every(isChoice) ? null : { key: 'form.problem.choices' }
    case 'list':
      return Array.isArray(value) && (!field.item_fields || value.every(isPlainObject))
        ? null
        : { key: 'form.problem.rows' }
    default:
      return typeof value === 'string' ? null : { key: 'form.problem.text' }
  }
}

function checkOptions({ type, options, options_source }: FormField, value: unknown): Phrase | null {
  // A resource's items change without notice, so the ones last seen prove nothing.
  if (!['select', 'multi_select', 'resource_ref'].includes(type) || options_source || !options?.length) return null
  const offered = options.map((option) => String(option.value))
  const stranger = [value]
    .flat()
    .map(String)
    .find((chosen) => !offered.includes(chosen))
  if (stranger === undefined) return null
  const named = offered.length > OPTIONS_NAMED ? [...offered.slice(0, OPTIONS_NAMED), '…'] : offered
  return { key: 'form.problem.option', values: { value: stranger.slice(0, QUOTED_LENGTH), options: named.join(', ') } }
}

function checkValidation(
  { type, validation = {} }: FormField,
  value: unknown,
  mismatches: PatternCheck,
): Phrase | null {
  let problem: Phrase | null = null
  if (Array.isArray(value)) {
    problem = outside(value.length, validation.min_items, validation.max_items, 'fewItems', 'manyItems')
  } else if (typeof value === 'number') {
    problem = outside(value, validation.min, validation.max, 'tooSmall', 'tooLarge')
  } else if (typeof value === 'string' && (type === 'string' || type === 'text')) {
    // Checking a secret's length or pattern would tell of its value, so that is left to the agent.
    if (findSecrets(value).length > 0) return null
    // Characters, as a Python agent counts them, and not UTF-16 units.
    problem = outside([...value].length, validation.min_length, validation.max_length, 'tooShort', 'tooLong')
    if (!problem && validation.pattern && mismatches(validation.pattern, value)) {
      problem = { key: 'form.problem.pattern', values: { pattern: validation.pattern } }
    }
  }
  return problem && validation.message
    ? { key: 'form.problem.fromAgent', values: { message: validation.message } }
    : problem
}

function outside(
  size: number,
  min: number | undefined,
  max: number | undefined,
  under: 'fewItems' | 'tooSmall' | 'tooShort',
  over: 'manyItems' | 'tooLarge' | 'tooLong',
): Phrase | null {
  if (min !== undefined && size < min) return { key: `form.problem.${under}`, values: { limit: min } }
  if (max !== undefined && size > max) return { key: `form.problem.${over}`, values: { limit: max } }
  return null
}
