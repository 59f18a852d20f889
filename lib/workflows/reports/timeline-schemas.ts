import { z } from 'zod'
import { instantSchema, isoSchema, pageQuery } from '@/lib/base/schemas'
import { runReasonSchema, runStateSchema } from '@/lib/subjects/runs/schemas'
import { scheduleFilterSchema, scheduleSchema } from '@/lib/subjects/schedules/schemas'
import { SPAN_NAMES } from './timeline-spans'

const IN_KNOWN_YEARS = { params: { key: 'timeline.badDay' } }

export const timelineLoadQuerySchema = scheduleFilterSchema
  .pick({ search: true, agent: true, missionId: true })
  .extend({
    span: z.enum(SPAN_NAMES).default('day'),
    day: z
      .string()
      .trim()
      .pipe(z.iso.date())
      .refine((day) => day >= '2000' && day < '2200', IN_KNOWN_YEARS)
      .optional()
      .describe('A day in the period, as YYYY-MM-DD. Default: today. Weeks begin on Monday'),
    at: instantSchema
      .refine((at) => at >= new Date('2000') && at < new Date('2200'), IN_KNOWN_YEARS)
      .optional()
      .describe('An instant in the period, in place of `day`. A period shorter than a day has it near the middle'),
    timezone: z.string().default('UTC').describe('The zone in which days begin'),
  })

const MAX_TIMELINE_ROWS = 25

export const timelineQuerySchema = timelineLoadQuerySchema.extend({
  cursor: pageQuery.cursor,
  limit: z.coerce.number<number | string>().int().min(1).max(MAX_TIMELINE_ROWS).default(MAX_TIMELINE_ROWS),
})

const periodFields = { day: z.iso.date().describe('Its first day'), from: isoSchema, to: isoSchema, cellMs: z.int() }

const markSchema = z.object({
  at: isoSchema,
  kind: z
    .enum([...runStateSchema.options, 'coming', 'expected', 'will_skip'])
    .describe('An `expected` run follows another schedule, and comes some time after `at`'),
  reason: runReasonSchema.nullable(),
  note: z.string().nullable().describe('The reason in a few words'),
  count: z.int(),
  runId: z.uuid().nullable(),
})

const bandSchema = z.object({
  kind: z.enum(['paused', 'frozen', 'missed', 'unread']).describe('`unread` holds runs beyond the limit of one answer'),
  from: isoSchema,
  to: isoSchema,
  note: z.string().nullable(),
})

const laneSchema = scheduleSchema
  .pick({ id: true, name: true, description: true, timezone: true, state: true })
  .extend({
    marks: z.array(markSchema).describe('One for each kind and reason in each cell of `cellMs`, oldest first'),
    bands: z.array(bandSchema),
  })

export const timelineSchema = z.object({
  ...periodFields,
  items: z.array(laneSchema),
  nextCursor: z.string().nullable(),
  total: z.int(),
})

export const timelineLoadSchema = z.object({
  ...periodFields,
  cells: z.array(z.int()).describe('The starts that were or will be due in each cell, less days off and freezes'),
  peak: z
    .object({ at: isoSchema, count: z.int() })
    .nullable()
    .describe('The minute that most schedules share, less those whose start is spread'),
  schedules: z.int(),
  counted: z.int().describe('Fewer than `schedules` when the rarest timings were left out'),
})

export type TimelineQuery = z.output<typeof timelineQuerySchema>
export type TimelineLoadQuery = z.output<typeof timelineLoadQuerySchema>
export type Timeline = z.output<typeof timelineSchema>
export type TimelineLoad = z.output<typeof timelineLoadSchema>
export type Lane = z.output<typeof laneSchema>
export type Mark = z.output<typeof markSchema>
export type Band = z.output<typeof bandSchema>
