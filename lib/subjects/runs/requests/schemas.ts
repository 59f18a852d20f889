import { z } from 'zod'
import { idSchema, isoSchema, jsonObjectSchema, noteSchema } from '@/lib/base/schemas'
import { formRequestSchema, questionRequestSchema, toolRequestSchema } from '@/lib/protocol/requests'

export const MAX_ANSWER_LENGTH = 10_000

const text = z.string().nullable()
const kindSchema = z.enum(['tool', 'question', 'form'])
const stateSchema = z.enum(['open', 'approved', 'rejected', 'answered', 'expired', 'withdrawn'])

export const requestSummarySchema = z.object({
  id: z.uuid(),
  kind: kindSchema,
  state: stateSchema.describe('`withdrawn`: its job ended, was stopped or no longer asks'),
  title: z.string().describe("The tool's name, the question or the form's title"),
  preview: text.describe('The beginning of its arguments, choices or fields'),
  createdAt: isoSchema,
  expiresAt: isoSchema,
  escalated: z.boolean().describe('The admins have been told that nobody answered'),
  settledAt: isoSchema.nullable(),
  answeredBy: text,
  note: text,
  delivery: z
    .enum(['pending', 'delivered', 'dropped'])
    .nullable()
    .describe('Whether the job has its answer. `dropped`: it ended or was stopped first, so nothing was done with it'),
  problem: text.describe('Why the latest answer did not get through'),
  blocked: z
    .object({ answer: text, reject: text })
    .describe('Why the caller may not do each thing now; null where they may. `answer` includes approving'),
})

const whole = {
  ...requestSummarySchema.omit({ kind: true }).shape,
  input: jsonObjectSchema.nullable().describe("The changed arguments, a question's `{answer}` or the form's values"),
}

export const requestSchema = z.discriminatedUnion('kind', [
  toolRequestSchema.extend(whole),
  questionRequestSchema.extend(whole),
  formRequestSchema.extend(whole),
])

export const byRequestIdSchema = z.strictObject({ id: idSchema, requestId: idSchema })

export const answerSchema = byRequestIdSchema.extend({
  approve: z.boolean().optional().describe('Needed for a tool call. `false` also declines a question'),
  input: z
    .union([jsonObjectSchema, z.string()])
    .optional()
    .describe("A tool call's whole new arguments, a form's values, or a question's answer as text or `{answer}`"),
  note: noteSchema.optional().describe('A built-in agent is given it too'),
})

export const decisionSchema = requestSummarySchema
  .pick({ title: true, preview: true, answeredBy: true, note: true, delivery: true })
  .extend({
    runId: z.uuid(),
    requestId: z.uuid().nullable().describe('Null for the approval of a whole run'),
    kind: z.enum(['run', ...kindSchema.options]),
    state: stateSchema.exclude(['open']),
    name: z.string().describe("Its schedule's, or else its agent's"),
    settledAt: isoSchema,
  })

export type RequestSummary = z.output<typeof requestSummarySchema>
export type RequestView = z.output<typeof requestSchema>
export type GivenAnswer = Omit<z.output<typeof answerSchema>, 'id' | 'requestId'>
export type DecisionView = z.output<typeof decisionSchema>
