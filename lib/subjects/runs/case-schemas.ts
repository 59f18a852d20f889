import { z } from 'zod'
import { idSchema, jsonObjectSchema } from '@/lib/base/schemas'

const label = z.string().optional()

const outputSchema = z.object({
  id: z.string().describe("The agent's own id for it"),
  key: z.string().describe('Names it in `GET /api/runs/{id}/outputs/{key}`'),
  type: label,
  title: label,
  mediaType: label,
  state: z.enum(['loading', 'loaded', 'unavailable']),
  version: z.string().nullable().describe('Changes when its content may have. Null while Studio has no content'),
  message: z.string().nullable().describe('Why its content is missing, cut or out of date'),
})

const part = {
  id: z.string(),
  title: label,
  status: label.describe("The agent's own word. What a finished run left under way is `cancelled` or `unknown`"),
}

const stepSchema = z.object({
  ...part,
  detail: label,
  cost: z.number().optional().describe("In dollars, as the agent reported it. It is not added to the run's cost"),
  formMissing: z.boolean().optional().describe('It awaits a person, and Studio has not yet been able to load its form'),
  outputs: z.array(outputSchema).optional(),
})

export const caseSchema = z.object({
  ...part,
  metadata: jsonObjectSchema.optional(),
  metadataDropped: z.boolean().optional().describe("The agent's latest metadata was too large to keep"),
  steps: z.array(stepSchema).optional(),
})

export const byOutputKeySchema = z.strictObject({ id: idSchema, key: z.string().regex(/^[0-9a-f]{1,64}$/) })

export const outputContentSchema = z.object({ content: z.string() })

export type CaseView = z.output<typeof caseSchema>
export type StepView = z.output<typeof stepSchema>
export type OutputView = z.output<typeof outputSchema>
