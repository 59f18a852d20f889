import { z } from 'zod'
import { type JsonObject, jsonObjectSchema } from '@/lib/base/schemas'
import { stepFormSchema } from './step-form'

/** The most that a run has open at once. Further ones are opened by a later report, once some are settled. */
export const MAX_OPEN_REQUESTS = 20
/** The longest that a request may be, as JSON. A driver must not report a longer one, which would not be opened. */
export const MAX_REQUEST_LENGTH = 256 * 1024
/** In bytes, since a key is indexed. */
export const MAX_KEY_LENGTH = 1000

const toolCallSchema = z.object({
  tool: z.string().describe('As its server names it'),
  server: z.string(),
  arguments: jsonObjectSchema,
})

const contextSchema = z.string().optional().describe('What the agent wrote just before it asked')

export const toolRequestSchema = toolCallSchema.extend({
  kind: z.literal('tool'),
  description: z.string().optional().describe("The tool's own description"),
  inputSchema: jsonObjectSchema.describe('The JSON Schema that changed arguments must fit'),
  context: contextSchema,
})

export const questionRequestSchema = z.object({
  kind: z.literal('question'),
  question: z.string(),
  choices: z.array(z.string()).optional().describe('Without them, the answer is free text'),
  call: toolCallSchema
    .optional()
    .describe('A tool call that was cut off. The question is then whether it took place, `yes` or `no`'),
  context: contextSchema,
})

export const formRequestSchema = z.object({
  kind: z.literal('form'),
  title: z.string(),
  form: stepFormSchema,
})

/** What a job asks of a person, as the person sees it. It must hold no secret. */
export type RequestContent = z.infer<typeof toolRequestSchema | typeof questionRequestSchema | typeof formRequestSchema>

/**
 * A request as a driver reports it. The `key` names it within its job, in at most `MAX_KEY_LENGTH`. While reports
 * keep listing a key it stays one request, with its first content, even once it is settled.
 */
export type JobRequest = RequestContent & { key: string }

/** How a request was settled, for its job to act on. */
export interface RequestAnswer {
  request: JobRequest
  state: 'approved' | 'rejected' | 'answered' | 'expired'
  /** Changed arguments, a question's `{answer}` or a form's values. Null for a call that was approved as it was. */
  input: JsonObject | null
  note: string | null
}

export function isTooLong(request: JobRequest): boolean {
  return JSON.stringify(request).length > MAX_REQUEST_LENGTH
}
