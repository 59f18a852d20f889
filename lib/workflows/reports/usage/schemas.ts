import { z } from 'zod'
import { MAX_PAGE_SIZE } from '@/lib/base/page-size'
import { idSchema, instantSchema, isoSchema, pageQuery } from '@/lib/base/schemas'
import { USAGE_FACETS } from '@/lib/base/usage-facets'
import { agentNameSchema } from '@/lib/subjects/agents/schemas'
import { costEstimateSchema } from '@/lib/subjects/runs/cost-estimate'

const MAX_JOBS = 10_000_000

/** A date stands for its first or its last millisecond in UTC, since that is what usage and caps are counted in. */
function boundSchema(timeOfDay: string) {
  return z
    .string()
    .trim()
    .transform((text) => (/^\d{4}[-/]\d\d?[-/]\d\d?$/.test(text) ? `${text}T${timeOfDay}Z` : text))
    .pipe(instantSchema)
    .optional()
}

export const usageFilterSchema = z.strictObject({
  from: boundSchema('00:00').describe('A date of UTC or an instant. Default: the first run'),
  to: boundSchema('23:59:59.999').describe('A date of UTC or an instant, which is included. Default: the last run'),
  by: z.enum(USAGE_FACETS).default('mission'),
  missionId: idSchema.optional(),
})

export const usageQuerySchema = usageFilterSchema.extend({
  limit: pageQuery.limit.unwrap().default(MAX_PAGE_SIZE),
  cursor: pageQuery.cursor,
})

const figuresSchema = z.object({
  runs: z.int().describe('Those that started'),
  tokens: z.number().nullable().describe('Null when no run reported any'),
  cost: z.number().nullable().describe('In dollars. Null when it would be 0 and some runs are unpriced'),
  unpricedRuns: z.int().describe('Those whose cost is unknown, wholly or in part'),
})

const itemSchema = z.object({
  id: z.string().nullable().describe('Null for the runs with no schedule, or with no known model'),
  name: z.string(),
  ...figuresSchema.shape,
  displayName: z.string().nullable().describe("An agent's, or that of a schedule's agent"),
  deleted: z.boolean().describe('True for a schedule that has been deleted'),
})

export const usageSchema = z.object({
  from: isoSchema.nullable().describe('As asked, but the start of its day if runs of that day have been removed'),
  to: isoSchema.nullable().describe('As asked, but the end of its day if runs of that day have been removed'),
  items: z.array(itemSchema).describe('The costliest first. A run that called two models counts under both'),
  nextCursor: z.string().nullable(),
  total: figuresSchema.describe('Of every run in the period, on any page'),
  step: z.enum(['day', 'month']),
  steps: z.array(figuresSchema.extend({ at: isoSchema })).describe('The total over time, oldest first'),
})

export const monthQuerySchema = z.strictObject({ missionId: idSchema.optional(), scheduleId: idSchema.optional() })

export const monthSpendingSchema = figuresSchema.extend({
  asOf: isoSchema.describe('The month is the one of UTC that holds this instant'),
  forecast: z.number().nullable().describe('What the priced runs will have cost by its end, at their pace so far'),
  cap: z.number().nullable().describe("The mission's, or the workspace's for one who sees all of it"),
  left: z.number().nullable().describe('What may still be spent under that cap. It is 0 once the cap counts as spent'),
  lastMonth: figuresSchema,
})

export const spendingQuerySchema = z.strictObject({
  by: z.enum(['mission', 'schedule']),
  ids: z.union([z.array(idSchema).max(MAX_PAGE_SIZE), idSchema.transform((id) => [id])]),
})

export const spendingListSchema = z.object({ items: z.array(figuresSchema.extend({ id: z.string() })) })

export const estimateQuerySchema = z.strictObject({
  jobs: z.coerce.number<number | string>().int().min(0).max(MAX_JOBS).default(1),
  trialId: idSchema.optional().describe('A run to go by, if it has succeeded'),
  scheduleId: idSchema.optional(),
  agent: agentNameSchema.optional(),
  missionId: idSchema.optional().describe("The jobs' mission, for its cap. Default: the schedule's or the trial's"),
})

export const estimateSchema = costEstimateSchema.extend({
  cap: z
    .object({ of: z.enum(['workspace', 'mission']), amount: z.number(), left: z.number() })
    .nullable()
    .describe('The monthly cap that has least left, in dollars'),
})

export type SpendingList = z.output<typeof spendingListSchema>
export type Estimate = z.output<typeof estimateSchema>
export type UsageFilter = z.output<typeof usageFilterSchema>
export type UsageFigures = z.output<typeof figuresSchema>
export type UsageItem = z.output<typeof itemSchema>
export type Usage = z.output<typeof usageSchema>
export type MonthSpending = z.output<typeof monthSpendingSchema>
