import { uniq } from 'es-toolkit'
import { z } from 'zod'

export const QUESTION_TOOL = 'ask_person'

const questionSchema = z.object({
  question: z.string().trim().min(1).max(2000).describe('It must make sense to someone who has not read the task'),
  choices: z
    .array(z.string().trim().min(1).max(200))
    .max(20)
    .optional()
    .describe('The answers to pick one from. Leave it out for an answer in free text'),
})

/** Offered to an agent that may ask. Studio answers it, and no server. */
export const QUESTION_DECLARATION = {
  description:
    'Asks a person one question, and waits for the answer, which may take days. Use it only when the task cannot go on without one.',
  inputSchema: z.toJSONSchema(questionSchema, { target: 'openapi-3.0', io: 'input' }) as { type: 'object' },
}

/** The question, or what the model must mend. */
export function readQuestion({ question, choices }: Record<string, unknown>): z.output<typeof questionSchema> | string {
  // Models often fill in what they should leave out, with null or an empty list.
  const { data, error } = questionSchema.safeParse({ question, choices: choices ?? undefined })
  if (error) return z.prettifyError(error)
  return { question: data.question, choices: data.choices?.length ? uniq(data.choices) : undefined }
}
