import { attempt, isEqual, isPlainObject, pickBy } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'
import type { Form, FormField } from '@/lib/forms/schema'
import { type FormValues, isActive, toInput, toValues } from '@/lib/forms/values'

/** An input being edited. It holds no form, so nothing typed is lost when the agent's form arrives or changes. */
export interface InputDraft {
  base: JsonObject
  edits: FormValues
  /** The text, once the input is edited as JSON. */
  json: string | null
}

export function draftOf(base: JsonObject): InputDraft {
  return { base, edits: {}, json: null }
}

/** Whether the form's controls can hold all that the input has under their ids. */
export function fitsForm(fields: FormField[], input: JsonObject): boolean {
  return fields.every((field) => !Object.hasOwn(input, field.id) || fitsField(field, input[field.id]))
}

/** What another agent's form can hold of an input. */
export function carriedOver(form: Form | null, input: JsonObject): JsonObject {
  return pickBy(input, (value, key) =>
    Boolean(form?.fields.some((field) => field.id === key && field.type !== 'file' && fitsField(field, value))),
  )
}

function fitsField({ type, item_fields: columns = [] }: FormField, value: unknown): boolean {
  if (type === 'file' || value === null) return true
  if (type === 'multi_select') return [value].flat().every((each) => typeof each !== 'object')
  if (type !== 'list') return typeof value !== 'object'
  const fitsRow = (row: unknown): boolean =>
    isPlainObject(row) && Object.keys(strayEntries(columns, row, row)).length === 0 && fitsForm(columns, row)
  return Array.isArray(value) && value.every(fitsRow)
}

/** The form to show the draft in, or null when it has to be shown as JSON. */
export function formFor(form: Form | null, { base, json }: InputDraft): Form | null {
  return form && json === null && fitsForm(form.fields, base) ? form : null
}

export function valuesOf(form: Form, { base, edits }: InputDraft): FormValues {
  return { ...toValues(form, base), ...edits }
}

/** What was stored and has no control. A field that the person has just switched off is dropped with its value. */
export function strayEntries(fields: FormField[], base: JsonObject, values: JsonObject): JsonObject {
  return pickBy(base, (_, key) => {
    const field = fields.find(({ id }) => id === key)
    return !field || field.type === 'file' || !(isActive(field, fields, base) || isActive(field, fields, values))
  })
}

/** The stored input with what the person changed, and without the defaults that the form fills in by itself. */
export function withEditsOnly(form: Form | null, stored: JsonObject, input: JsonObject): JsonObject {
  const untouched = readInput(form, draftOf(stored))
  if (!('input' in untouched)) return input
  const edited = (key: string): boolean => !isEqual(input[key], untouched.input[key])
  return { ...pickBy(stored, (_, key) => !edited(key)), ...pickBy(input, (_, key) => edited(key)) }
}

export function toJson(input: JsonObject): string {
  return JSON.stringify(input, null, 2)
}

export type InputReading = { input: JsonObject } | { problem: 'notJson' | 'notObject'; cause: string }

export function readInput(form: Form | null, draft: InputDraft): InputReading {
  const shown = formFor(form, draft)
  if (shown) {
    const values = valuesOf(shown, draft)
    return { input: { ...toInput(shown, values), ...strayEntries(shown.fields, draft.base, values) } }
  }
  const { json, base } = draft
  if (json === null) return { input: base }
  const [error, input] = attempt<unknown, Error>(() => JSON.parse(json.trim() || '{}'))
  if (error) return { problem: 'notJson', cause: error.message }
  return isPlainObject(input) ? { input } : { problem: 'notObject', cause: '' }
}
