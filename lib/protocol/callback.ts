import { createHmac, timingSafeEqual } from 'node:crypto'
import { z } from 'zod'
import { costSchema } from './text'

export const CALLBACK_HEADER = 'studio-callback-url'
export const CALLBACK_PATH = '/api/callbacks'

const MAX_TOKENS = 1e12

/** Proves that its bearer was sent this one run. */
export function callbackToken(callbackKey: string, runId: string): string {
  return createHmac('sha256', callbackKey).update(runId).digest('base64url')
}

export function isCallbackToken(presented: string, callbackKey: string, runId: string): boolean {
  const [given, expected] = [Buffer.from(presented), Buffer.from(callbackToken(callbackKey, runId))]
  return given.length === expected.length && timingSafeEqual(given, expected)
}

/** Workflow tools often write numbers as text. */
const tokensSchema = z
  .union([z.number(), z.string().trim().min(1)])
  .pipe(z.coerce.number<string | number>().int().min(0).max(MAX_TOKENS))

/** It is strict, so that a result under another name is refused and not lost. Usage is the job's total so far. */
export const callbackSchema = z.strictObject({
  status: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(['running', 'succeeded', 'failed', 'cancelled']))
    .optional(),
  result: z.unknown().optional(),
  error: z.string().nullish(),
  usage: z.strictObject({ tokens: tokensSchema.nullish(), cost: costSchema.nullish() }).nullish(),
})

export type Callback = z.output<typeof callbackSchema>

export const callbackAnswerSchema = z.object({
  state: z.string().describe("The run's state, once the callback is stored"),
  stop: z.boolean().describe('Whether Studio wants a job that is still running to end'),
})

export type CallbackAnswer = z.output<typeof callbackAnswerSchema>

/** Undefined when the callback says nothing at all. */
export function statusOf({ status, result, error, usage }: Callback): Callback['status'] {
  if (status) return status
  if (error?.trim()) return 'failed'
  if (result !== undefined && result !== null) return 'succeeded'
  return usage ? 'running' : undefined
}
