import { isPlainObject } from 'es-toolkit'
import { z } from 'zod'
import { type Form, formSchema } from '@/lib/forms/schema'
import { readSurface } from './form-options'
import { labelSchema, lenient, storable, withoutGaps } from './text'

export const MAX_DOCUMENT_LENGTH = 100_000
const DOCUMENT_ROWS = 12

/** What an awaiting step shows to a person. */
export const stepFormSchema = formSchema.extend({
  document: z
    .object({ title: z.string().optional(), text: z.string(), cut: z.boolean().describe('The text was longer') })
    .optional()
    .describe('A text to review, as Markdown'),
  submitLabel: z.string().optional(),
})

export type StepForm = z.output<typeof stepFormSchema>

const surfaceSchema = z.object({
  document: z.looseObject({
    document: lenient(z.object({ title: labelSchema, field: labelSchema, value: z.string() })),
    submit: lenient(z.object({ label: labelSchema })),
  }),
})

/** The `Form` or `DocumentReview` in a loaded surface; null when its document is something else. */
export function readStepSurface(result: unknown): StepForm | null {
  const sent = surfaceSchema.safeParse(result).data?.document
  const { document: reviewed, submit } = sent ?? {}
  const form = readSurface({ document: reviewed ? { fields: [], ...sent } : sent })
  if (!form) return null
  if (!reviewed) return withoutGaps({ ...form, submitLabel: submit?.label })

  const cut = reviewed.value.length > MAX_DOCUMENT_LENGTH
  const text = storable(reviewed.value.slice(0, MAX_DOCUMENT_LENGTH))
  // The field that holds the document starts as its text, but never as part of it, which would go back as the whole.
  const fields = form.fields.map((field) =>
    field.id === reviewed.field && !cut && (field.type === 'string' || field.type === 'text')
      ? { ...field, default: text, multiline: true, min_rows: field.min_rows ?? DOCUMENT_ROWS }
      : field,
  )
  const document = withoutGaps({ title: reviewed.title, text, cut })
  return withoutGaps({ ...form, fields, document, submitLabel: submit?.label })
}

/** The fields that an awaiting step lists by itself. Unlike a form's, they are tick boxes unless they name a type. */
export function readAwaitingFields(sent: unknown[]): Form['fields'] | undefined {
  const fields = sent.filter(isPlainObject).map((field) => ({ type: 'boolean', ...field }))
  return readSurface({ document: { fields } })?.fields
}
