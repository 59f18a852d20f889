import { z } from 'zod'
import { idSchema, isoSchema, pageQuery } from '@/lib/base/schemas'
import type { Tx } from '@/lib/db/client'

export const listRunStepsSchema = z.strictObject({ id: idSchema, ...pageQuery })

const text = z.string().nullable()
const count = z.int().nullable()

export const runStepSchema = z.object({
  number: z.int(),
  kind: z.enum(['model', 'tool']),
  status: z
    .enum(['running', 'succeeded', 'failed', 'cancelled', 'unknown'])
    .describe('`unknown` when its node died during the call'),
  startedAt: isoSchema,
  durationMs: count,
  provider: text.describe('Null for a tool call, and for the default provider'),
  model: text,
  inputTokens: count.describe('Input that was neither read from a cache nor written to one'),
  cachedInputTokens: count,
  cacheWriteTokens: count,
  outputTokens: count.describe('Reasoning included'),
  cost: z.number().nullable().describe('Of a model call, in dollars. Null when its model had no price'),
  tool: text,
  arguments: text.describe("A tool's arguments as JSON, redacted and cut to size"),
  answer: text.describe("The model's text, the tool's answer or the error, redacted and cut to size"),
})

export type RunStepView = z.output<typeof runStepSchema>

/** What the model has written so far, if the run's latest step is a model call under way. */
export async function selectDraft(tx: Tx, runId: string): Promise<string | null> {
  const latest = await tx.runStep.findFirst({
    where: { runId },
    orderBy: { number: 'desc' },
    select: { status: true, answer: true },
  })
  return latest?.status === 'running' ? latest.answer : null
}
