import { z } from 'zod'
import { isoSchema } from '@/lib/base/schemas'
import { runFilterSchema, runSchema, runStateSchema } from '@/lib/subjects/runs/schemas'
import { scheduleSchema } from '@/lib/subjects/schedules/schemas'
import { workspaceSchema } from '@/lib/subjects/workspace/schemas'
import { OVERVIEW_PERIODS } from './overview-periods'

const timezone = z.string().default('UTC').describe('The zone in which days begin')
const countsSchema = z.partialRecord(runStateSchema, z.int())

export const runTotalsQuerySchema = runFilterSchema.extend({ timezone })

export const runTotalsSchema = z.object({
  runs: z.int().describe('A row that stands for a stretch of slots counts for those that fall in the period'),
  states: countsSchema,
  tokens: z.number().nullable().describe('Null when no run reported any'),
  unmeteredRuns: z.int().describe('Runs that started and reported no tokens'),
  cost: z.number().nullable().describe('In dollars. Null when no run reported any'),
  unpricedRuns: z.int().describe('Runs that started and whose cost is unknown, wholly or in part'),
  averageDurationMs: z.number().nullable().describe('Of the runs that succeeded'),
  capped: z
    .object({ since: isoSchema, limit: z.int() })
    .nullable()
    .describe('Set when a `search` finds more than `limit` runs: only the latest `limit` count, back to `since`'),
  indexing: z.boolean().describe('With a `search`: some stored runs cannot be found yet, as just after an upgrade'),
  stepMs: z.int(),
  steps: z.array(z.object({ at: isoSchema, states: countsSchema })).describe('Oldest first, with no gap'),
})

export const NEED_KINDS = ['trouble', 'unreachable', 'approval', 'awaiting', 'outlasting', 'failed', 'budget'] as const

const needSchema = z.object({
  kind: z.enum(NEED_KINDS),
  count: z.int(),
  items: z.array(
    z.object({
      id: z.string().describe("A schedule's or a run's id, or an agent's slug"),
      name: z.string(),
      message: z.string(),
      at: isoSchema.nullable(),
    }),
  ),
})

const agentTokensSchema = z.object({ name: z.string(), displayName: z.string(), used: z.number(), budget: z.int() })

export const overviewQuerySchema = z.strictObject({
  timezone,
  period: z.enum(OVERVIEW_PERIODS).default('24h').describe("`visit` begins at the end of the caller's last visit"),
})

export const visitSchema = z.object({ lastVisitAt: isoSchema.nullable().describe('Null during the first visit') })

const latestResultSchema = z.object({
  runId: z.uuid(),
  name: z.string().describe("Its schedule's, or else its agent's"),
  agentDisplayName: z.string(),
  finishedAt: isoSchema,
  heading: z.string().nullable().describe('The heading with which the result begins'),
  text: z.string().describe('Its first words, as plain text'),
})

export const overviewSchema = z.object({
  firstStep: z.enum(['noAgent', 'noSchedulable', 'noSchedule']).nullable().describe('Null once there is a schedule'),
  schedules: z.object({ active: z.int(), paused: z.int() }),
  needs: z.array(
    needSchema.extend({
      capped: z.literal(false).meta({ deprecated: true, description: 'Always false, since `count` is exact' }),
    }),
  ),
  period: z.object({
    name: z.enum(OVERVIEW_PERIODS).describe('`7d` stands in for `visit` until the caller has had one'),
    from: isoSchema,
    prunedThrough: isoSchema.nullable().describe('Set if retention has removed runs of the period, up to then'),
  }),
  lastDay: runTotalsSchema.describe('The totals of the period, which by default is the last day'),
  outages: z.int().describe('How many ended in the period'),
  latestResults: z.array(latestResultSchema).describe('At most one for each schedule, newest first, in any period'),
  latestRuns: z.array(runSchema),
  next: z.array(scheduleSchema.pick({ id: true, name: true, agentDisplayName: true }).extend({ at: isoSchema })),
  tokensToday: z.object({
    total: z.number(),
    resetsAt: isoSchema,
    agents: z
      .array(agentTokensSchema.extend({ near: z.boolean(), spent: z.boolean() }))
      .describe('Those closest to their budget'),
  }),
})

export const statusSchema = z.object({
  healthy: z.boolean(),
  heartbeatAt: isoSchema.nullable(),
  lagMs: z.number().describe('How long the oldest slot that is due has gone without being looked at'),
  database: z.enum(['embedded', 'postgres']),
  nodes: z.array(
    z.object({
      id: z.uuid(),
      host: z.string(),
      startedAt: isoSchema,
      heartbeatAt: isoSchema,
      alive: z.boolean(),
      stalled: z.array(z.string()).describe('Its loops that make no progress'),
    }),
  ),
  freeze: workspaceSchema.shape.freeze,
})

export type RunTotals = z.output<typeof runTotalsSchema>
export type Need = z.output<typeof needSchema>
export type OverviewQuery = z.output<typeof overviewQuerySchema>
export type Overview = z.output<typeof overviewSchema>
export type Status = z.output<typeof statusSchema>
