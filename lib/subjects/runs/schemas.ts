import { z } from 'zod'
import {
  flagSchema,
  idSchema,
  instantSchema,
  isoSchema,
  jsonObjectSchema,
  noteSchema,
  pageQuery,
} from '@/lib/base/schemas'
import { agentNameSchema } from '@/lib/subjects/agents/schemas'
import { caseSchema } from './case-schemas'
import { requestSchema, requestSummarySchema } from './requests/schemas'
import { RUN_REASONS, RUN_STATES } from './states'

export const runStateSchema = z.enum(RUN_STATES)
export const runReasonSchema = z.enum(RUN_REASONS)
const originSchema = z.enum(['schedule', 'manual'])
/** Most pressing first, which is the overview's order. */
export const runNeedSchema = z.enum(['approval', 'awaiting', 'outlasting', 'failed'])

const MAX_SEARCH_LENGTH = 200

export const runFilterSchema = z.strictObject({
  search: z
    .string()
    .trim()
    .max(MAX_SEARCH_LENGTH)
    .optional()
    .describe('Only those whose result or error has all of these words, or words that begin with them'),
  scheduleId: idSchema.optional(),
  agent: agentNameSchema.optional(),
  missionId: idSchema.optional(),
  state: runStateSchema.optional().describe('Planned runs are listed only when asked for'),
  reason: runReasonSchema.optional(),
  origin: originSchema.optional(),
  need: runNeedSchema.optional().describe('Only those that the overview counts under this need'),
  forPerson: flagSchema.optional().describe('Only those that wait for a person: to be approved, or for an answer'),
  started: flagSchema.optional().describe('Only those whose job started'),
  from: instantSchema.optional().describe('Due at or after this instant, or standing for slots that reach it'),
  to: instantSchema.optional().describe('Due at or before this instant'),
})

export const listRunsSchema = runFilterSchema.extend(pageQuery)

const text = z.string().nullable()
const instant = isoSchema.nullable()

export const runSchema = z.object({
  id: z.uuid(),
  scheduleId: z.uuid().nullable(),
  scheduleName: text,
  scheduleDeleted: z.boolean(),
  timezone: text,
  missionId: z.uuid(),
  missionName: z.string(),
  agent: z.string(),
  agentDisplayName: z.string(),
  origin: originSchema,
  requestedBy: text,
  scheduledFor: instant.describe("A scheduled run's slot, which its tries share"),
  repeatedSlot: instant.describe('Of a retry, or of a manual run that repeats a slot: the slot whose date it gets'),
  tryNumber: z.int().describe('Above 1 for a retry of a failed job'),
  nextTry: z
    .object({ id: z.uuid(), state: runStateSchema, dueAt: isoSchema })
    .nullable()
    .describe('The retry that follows this failure'),
  backfillId: z.uuid().nullable(),
  missedThrough: instant.describe('The last slot, when the row stands for a stretch of missed ones'),
  slotCount: z.int().describe('How many slots the row stands for: 1, unless it has `missedThrough`'),
  dueAt: isoSchema,
  startedAt: instant,
  finishedAt: instant,
  expiresAt: instant.describe('When a waiting run gives up'),
  state: runStateSchema,
  reason: runReasonSchema.nullable(),
  message: text.describe('The reason in words, with the most exact cause first'),
  causeRunId: z.uuid().nullable().describe('With the reason `overlap`: the unfinished run that it gave way to'),
  stoppedBy: text.describe('The first person who stopped or cancelled it'),
  stoppedAt: instant.describe('When they asked'),
  excerpt: z
    .object({ from: z.enum(['result', 'message']), before: z.string(), match: z.string(), after: z.string() })
    .nullable()
    .describe('In a list with `search`: a word that was found, with the text around it'),
  jobId: text,
  attemptCount: z.int(),
  tokens: z.number().nullable().describe('Null when the agent reported none'),
  cost: z
    .number()
    .nullable()
    .describe("In dollars: the job's total, or else the sum of its priced model calls or usage records"),
  unpricedTokens: z.number().describe('The tokens that `cost` leaves out, since they had no price'),
  nothingNew: z.boolean().describe('It succeeded, and its agent said that it has nothing new to report'),
  promptVersion: z.int().nullable().describe("The version of a built-in agent's prompt that it used"),
  provider: text.describe("The provider of a built-in run's latest model call. Null for the default provider"),
  model: text.describe("The model of a built-in run's latest model call"),
  stillRunning: z.boolean().describe('It timed out, and holds its place because its agent reports it as running'),
  stopping: z.boolean(),
  stopProblem: z
    .string()
    .nullable()
    .describe('Why the agent has not accepted the stop, which Studio goes on asking for'),
  requests: z.array(requestSummarySchema).describe('What it waits for a person to answer, oldest first'),
  blocked: z
    .object({ stop: text, release: text, rerun: text, review: text })
    .describe('Why the caller may not do each thing now; null where they may'),
})

const attemptsSchema = z.array(
  z.object({
    number: z.int(),
    at: isoSchema,
    endedAt: isoSchema,
    failure: runReasonSchema.nullable(),
    detail: text,
  }),
)

export const runDetailSchema = runSchema.extend({
  input: jsonObjectSchema.describe('What the agent gets. Its placeholders are filled in from the first attempt on'),
  scheduleInput: jsonObjectSchema
    .nullable()
    .describe("Of a finished or waiting run: its schedule's present input, if that differs"),
  ifApproved: z
    .object({
      state: runStateSchema,
      reason: runReasonSchema.nullable(),
      warning: text.describe('Null when it would start'),
    })
    .nullable()
    .describe('Of a run that awaits approval: what approving it now would make of it'),
  requests: z.array(requestSchema).describe('What it waits for a person to answer, oldest first, each in full'),
  settledRequests: z.array(requestSummarySchema).describe('The latest 50 that it no longer waits for, oldest first'),
  admittedAt: instant,
  timeoutSeconds: z.int().nullable(),
  retryOfId: z.uuid().nullable(),
  review: z.object({ approved: z.boolean(), by: z.string(), at: isoSchema, note: text }).nullable(),
  attempts: z.array(attemptsSchema.element.extend({ message: text })),
  cases: z.array(caseSchema),
  stepsDropped: z
    .boolean()
    .describe('The agent reported more steps than a run keeps, so `cases` lacks the earlier ones'),
  result: text,
  draft: text.describe("What a built-in agent's model has written so far of the reply under way"),
})

export const rerunSchema = z.strictObject({
  id: idSchema,
  inputFrom: z
    .enum(['run', 'schedule'])
    .optional()
    .describe("The run's own input (default), or its schedule's present one"),
})

export const triggerAgentScheduleSchema = z.strictObject({ name: agentNameSchema, scheduleId: idSchema.optional() })

export const executeSchema = z.strictObject({
  name: agentNameSchema,
  input: jsonObjectSchema.default({}),
  missionId: idSchema.optional(),
  timezone: z.string().optional().describe("The zone of the run's date, as an IANA name. Default: UTC"),
})

export const startResultSchema = z.object({
  status: z
    .enum(['started', 'queued', 'pending_approval', 'not_started'])
    .describe('`not_started` answers a repeated key whose run ended before it could start'),
  runId: z.uuid(),
  message: z.string(),
})

export const reviewSchema = z.strictObject({ id: idSchema, note: noteSchema.optional() })

export type RunFilter = z.output<typeof runFilterSchema>
export type RunNeed = z.output<typeof runNeedSchema>
export type RunView = z.output<typeof runSchema>
export type RunDetail = z.output<typeof runDetailSchema>
export type Attempt = z.output<typeof attemptsSchema>[number]
export type StartResult = z.output<typeof startResultSchema>
