import { z } from 'zod'
import { baseSchema } from '@/lib/base/edit'
import {
  flagSchema,
  idSchema,
  instantSchema,
  isoSchema,
  jsonObjectSchema,
  MAX_NAME_LENGTH,
  nameSchema,
  noteSchema,
  pageQuery,
  pauseTermsSchema,
} from '@/lib/base/schemas'
import { untilZoneSchema } from '@/lib/cron/until-zone'
import { agentNameSchema } from '@/lib/subjects/agents/schemas'
import { WEBHOOK_FORMATS } from '@/lib/subjects/alerts/webhook-formats'
import { runStateSchema } from '@/lib/subjects/runs/schemas'
import { ON_DAY_OFF } from '@/lib/timing/timing'
import { deliverSchema, deliverViewSchema } from './deliver-schemas'
import { retrySchema } from './retry-schema'

export const MAX_TIMEOUT_SECONDS = 30 * 86_400
export const MAX_SPREAD_SECONDS = 3600
export const MAX_CALENDARS_PER_SCHEDULE = 20
const MAX_BULK_IDS = 10_000
export const MAX_INPUT_BYTES = 256 * 1024

const scheduleStateSchema = z.enum(['active', 'paused', 'ended'])
const pauseReasonSchema = z.enum(['manual', 'capability_withdrawn', 'failures', 'awaiting_agent', 'unreadable'])

/** A schedule has exactly one. In an edit, the one that is given replaces the stored one. */
export const timingFields = {
  cron: z.string().nullish().describe("Five fields, such as '0 9 * * MON'"),
  every: z.string().nullish().describe('An interval such as 90m, 6h, 3d or 2w, counted from startsAt'),
  at: instantSchema.nullish().describe('The one instant at which it runs. It then ends'),
  after: idSchema.nullish().describe('A schedule. This one runs once for each of its scheduled runs that succeeds'),
}

/** Left out, each keeps its default or its stored value. Null goes back to the default. */
export const policyFields = {
  overlap: z.enum(['skip', 'wait']).describe('What a slot does while the previous job is unfinished. Default: skip'),
  missed: z.enum(['latest', 'none', 'all']).describe('Which slots run after an outage. Default: latest'),
  catchUpSeconds: z
    .int()
    .min(1)
    .max(MAX_TIMEOUT_SECONDS)
    .nullable()
    .describe('How long a slot is caught up or its start retried. Default: half the time to the next slot'),
  pauseAfterFailures: z.int().min(1).max(1000).nullable().describe('Pause after this many failures in a row'),
  retry: retrySchema,
  timeoutSeconds: z.int().min(1).max(MAX_TIMEOUT_SECONDS).nullable().describe("Default: the agent's own"),
  spreadSeconds: z
    .int()
    .min(0)
    .max(MAX_SPREAD_SECONDS)
    .describe('Start up to this much later, always by the same time'),
  startsAt: instantSchema.nullable().describe('No slot before this instant'),
  endsAt: instantSchema.nullable().describe('No slot after this instant'),
  calendarIds: z.array(idSchema).max(MAX_CALENDARS_PER_SCHEDULE).describe('Calendars of days off'),
  onDayOff: z
    .enum(ON_DAY_OFF)
    .describe('Skip a slot on a day off, or move slots off weekends and days off to a working day. Default: skip'),
  estimatedTokens: z.int().min(0).max(2_000_000_000).nullable().describe('Tokens a run, for sizing the budget'),
  deliver: deliverSchema,
  includePreviousResult: z.boolean().describe("Tell a built-in agent the schedule's previous result. Default: false"),
}

export const createScheduleSchema = z.strictObject({
  missionId: idSchema,
  agent: agentNameSchema,
  name: nameSchema,
  ...timingFields,
  timezone: z.string().nullish(),
  input: jsonObjectSchema.optional(),
  ...z.object(policyFields).partial().shape,
})

export const updateScheduleSchema = createScheduleSchema
  .partial()
  .extend({ id: idSchema, base: baseSchema(createScheduleSchema.omit({ agent: true })) })

const pauseFields = { note: noteSchema.optional(), until: instantSchema.nullish(), untilZone: untilZoneSchema }

export const pauseScheduleSchema = z.strictObject({
  id: idSchema,
  ...pauseFields,
  base: baseSchema(z.strictObject({ pause: pauseTermsSchema })),
})

const filterFields = {
  search: z.string().trim().max(MAX_NAME_LENGTH).optional(),
  agent: agentNameSchema.optional(),
  missionId: idSchema.optional(),
  state: scheduleStateSchema.optional(),
  pauseReason: pauseReasonSchema.optional(),
  trouble: flagSchema.optional().describe('Only those that need attention'),
  schedulable: flagSchema.optional().describe('Only those whose agent accepts scheduled starts now'),
  mine: flagSchema.optional().describe('Only those of missions that the caller owns'),
}

export const scheduleFilterSchema = z.strictObject(filterFields)

export const listSchedulesSchema = z.strictObject({
  ...filterFields,
  ...pageQuery,
  sort: z.enum(['name', 'trouble']).default('name'),
})

export const resumeManySchema = z.strictObject({
  which: z.union([z.array(idSchema).max(MAX_BULK_IDS), scheduleFilterSchema]).describe('Ids, or a filter'),
  except: z.array(idSchema).max(MAX_BULK_IDS).default([]).describe('Ids to leave as they are'),
  dryRun: z.boolean().default(false),
})

export const pauseManySchema = resumeManySchema.extend(pauseFields)

export const bulkResultSchema = z.object({
  changed: z.int(),
  alreadySo: z.int(),
  refused: z.array(z.object({ message: z.string(), count: z.int() })),
  waitingRunsCancelled: z.int(),
  /** Jobs under way, which a pause leaves to finish. */
  runningJobs: z.int(),
  firstRunAt: isoSchema.nullable(),
})

const TROUBLE_CODES = [
  'paused_by_studio',
  'input_rejected',
  'failing',
  'skipping',
  'stalled',
  'unfinished',
  'upstream',
] as const

const why = z.string().nullable()
const nextRunSchema = isoSchema
  .nullable()
  .describe('When it will next start, spread included, if nothing changes. Null if it will not until somebody acts')

export const scheduleSchema = z.object({
  id: z.uuid(),
  name: z.string(),
  missionId: z.uuid(),
  missionName: z.string(),
  agent: z.string(),
  agentDisplayName: z.string(),
  cron: z.string().nullable(),
  every: z.string().nullable(),
  at: isoSchema.nullable(),
  after: z.uuid().nullable(),
  afterName: z.string().nullable().describe('The name of the schedule that it follows, if the caller may read it'),
  timezone: z.string(),
  description: z.string(),
  input: jsonObjectSchema,
  source: z.enum(['dashboard', 'file']),
  state: scheduleStateSchema,
  pauseReason: pauseReasonSchema.nullable(),
  pause: z
    .object({
      message: z.string(),
      at: isoSchema.nullable(),
      by: why,
      note: why,
      until: isoSchema.nullable(),
      untilZone: z.string().nullable(),
    })
    .nullable(),
  nextRunAt: nextRunSchema,
  nextSkip: z
    .object({ at: isoSchema, reason: z.string(), note: z.string(), message: z.string() })
    .nullable()
    .describe(
      "An active schedule's next slot, if it will not run. When none will, the first with the reason that lasts",
    ),
  ...policyFields,
  startsAt: isoSchema.nullable(),
  endsAt: isoSchema.nullable(),
  calendarIds: z.array(z.uuid()),
  deliver: deliverViewSchema.nullable().describe('Who gets its results. Null for nobody'),
  deliverWebhooks: z
    .array(z.object({ id: z.uuid(), name: z.string(), format: z.enum(WEBHOOK_FORMATS) }))
    .describe('The webhooks of `deliver` that still exist'),
  deliverWarnings: z.array(z.string()).describe('Why some of its recipients would get nothing now'),
  failureStreak: z.int(),
  trouble: z.object({ code: z.enum(TROUBLE_CODES), reason: why, message: z.string() }).nullable(),
  recentRuns: z.array(
    z.object({ id: z.uuid(), state: runStateSchema, reason: why, dueAt: isoSchema, slotCount: z.int() }),
  ),
  unfinishedRunId: z.uuid().nullable(),
  blocked: z
    .object({ edit: why, pause: why, resume: why, trigger: why, delete: why })
    .describe('Why the caller may not do each thing now; null where they may'),
  createdAt: isoSchema,
  updatedAt: isoSchema,
})

export const explainQuerySchema = z.strictObject({ id: idSchema, at: instantSchema })

export const explanationSchema = z.object({
  at: isoSchema.describe('The minute that was asked about'),
  isSlot: z.boolean(),
  outcome: z.enum([
    'ran',
    'waiting',
    'skipped',
    'cancelled',
    'paused',
    'not_created',
    'not_started',
    'ended',
    'not_due',
    'upcoming',
    'overdue',
    'pruned',
    'unrecorded',
  ]),
  reason: why,
  message: z.string(),
  dueAt: isoSchema.nullable().describe('The slot plus its spread'),
  runId: z.uuid().nullable(),
  runState: runStateSchema.nullable(),
  causeRunId: z.uuid().nullable().describe('The unfinished run that an overlap gave way to'),
  previousSlot: isoSchema.nullable(),
  nextSlot: isoSchema.nullable(),
})

export const agentScheduleQuerySchema = z.strictObject({ name: agentNameSchema, scheduleId: idSchema.optional() })

export const agentScheduleSchema = z.object({
  agent: z.string(),
  scheduleId: z.uuid(),
  state: scheduleStateSchema,
  cron: z.string().nullable().describe('Null for another kind of timing'),
  timezone: z.string(),
  taskPrompt: why,
  nextRunAt: nextRunSchema,
})

export type CreateSchedule = z.output<typeof createScheduleSchema>
export type UpdateSchedule = z.output<typeof updateScheduleSchema>
export type ScheduleFilter = z.output<typeof scheduleFilterSchema>
export type ScheduleView = z.output<typeof scheduleSchema>
export type BulkResult = z.output<typeof bulkResultSchema>
export type Explanation = z.output<typeof explanationSchema>
