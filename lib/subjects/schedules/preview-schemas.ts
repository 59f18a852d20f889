import { omit } from 'es-toolkit'
import { z } from 'zod'
import { idSchema, instantSchema, isoSchema } from '@/lib/base/schemas'
import { agentNameSchema } from '@/lib/subjects/agents/schemas'
import { policyFields, timingFields } from './schemas'
import { sizingSchema } from './sizing'

export const PREVIEWED_RUNS = 5
const MAX_PREVIEWED_RUNS = 1000

const timingQuery = {
  ...omit(timingFields, ['after']),
  timezone: z.string().optional(),
  startsAt: policyFields.startsAt.optional(),
  onDayOff: policyFields.onDayOff.optional(),
}

/** A query carries numbers as text. */
const queryNumber = z.coerce.number<number | string>().nullable()

export const cronPreviewQuerySchema = z.strictObject({
  ...timingQuery,
  after: instantSchema.optional().describe('Runs strictly after this instant. Default: now'),
  count: z.coerce.number<number | string>().int().min(1).max(MAX_PREVIEWED_RUNS).default(PREVIEWED_RUNS),
})

export const cronPreviewSchema = z.object({
  cron: z.string().nullable().describe('As it would be stored'),
  every: z.string().optional().describe('As it would be stored'),
  timezone: z.string(),
  description: z.string(),
  next: z.array(isoSchema),
  runsPerDay: z.object({ average: z.number(), most: z.int().describe('On a day that has any') }),
  warnings: z.array(
    z.object({
      code: z.string(),
      message: z.string(),
      suggestion: z
        .union([z.object({ cron: z.string() }), z.object({ every: z.string() })])
        .optional()
        .describe('The timing that was probably meant'),
    }),
  ),
})

export const schedulePreviewQuerySchema = z.strictObject({
  ...timingQuery,
  after: timingFields.after,
  endsAt: policyFields.endsAt.optional(),
  calendarIds: z.union([policyFields.calendarIds, idSchema.transform((id) => [id])]).default([]),
  spreadSeconds: queryNumber.pipe(policyFields.spreadSeconds.nullable()).optional(),
  timeoutSeconds: queryNumber.pipe(policyFields.timeoutSeconds).optional(),
  estimatedTokens: queryNumber.pipe(policyFields.estimatedTokens).optional(),
  agent: agentNameSchema.optional(),
  missionId: idSchema.optional().describe('The mission that it would be in, for its cap'),
  scheduleId: idSchema
    .optional()
    .describe('The schedule being edited, for its pause and its spread, and so that it is not counted twice'),
})

const previewedSlotSchema = z.object({
  slot: isoSchema,
  at: isoSchema.describe('With its spread, for a stored schedule'),
  reason: z.string().nullable().describe('Why it will not run; null if it will'),
  note: z.string().nullable().describe('The reason in a few words'),
  dayOff: z.boolean().describe('It will be skipped, as will the rest of its day'),
  clockChange: z.boolean().describe("The zone's clocks change between the slot before and this one"),
})

export const schedulePreviewSchema = cronPreviewSchema.extend({
  next: z.array(previewedSlotSchema),
  runsInMonth: z.int().nullable().describe('In the 30 days from its first run. Null when no run is to come'),
  sizing: sizingSchema.nullable().describe('Null without an agent, or when no run is to come'),
  asksDuration: z.boolean().describe("The agent's jobs cannot be followed, and its timeout would cover the next slot"),
})

export type CronPreview = z.output<typeof cronPreviewSchema>
export type SchedulePreview = z.output<typeof schedulePreviewSchema>
