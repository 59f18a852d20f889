import { omit } from 'es-toolkit'
import { z } from 'zod'
import { flagSchema, jsonObjectSchema, MAX_NAME_LENGTH, MAX_NOTE_LENGTH, nameSchema } from '@/lib/base/schemas'
import { definitionSchema, mcpServerSchema, promptSchema } from '@/lib/subjects/agents/builtin-definition'
import { a2aSchema, httpSchema, scheduledStartSchema } from '@/lib/subjects/agents/endpoint-schemas'
import {
  agentApprovalSchema,
  agentCostFields,
  agentLimitsSchema,
  agentPermissionsSchema,
} from '@/lib/subjects/agents/schemas'
import { SLUG_PATTERN } from '@/lib/subjects/agents/slug'
import { createProviderSchema, MAX_PROVIDERS } from '@/lib/subjects/providers/schemas'
import {
  MAX_CALENDARS_PER_SCHEDULE,
  MAX_TIMEOUT_SECONDS,
  policyFields,
  timingFields,
} from '@/lib/subjects/schedules/schemas'
import { createToolServerSchema, MAX_TOOL_SERVERS } from '@/lib/subjects/tool-servers/schemas'
import { currencySchema } from '@/lib/subjects/workspace/currency'
import { monthlyCapSchema } from '@/lib/subjects/workspace/schemas'
import { calendarEntriesSchema } from './calendar-entries'

const MAX_CAPPED_MISSIONS = 1000

/** Stands for an MCP server or a secret as Studio already holds it, which is how an export names one without showing it. */
export const STORED = 'stored'

function inAnyCase<Choices extends z.ZodEnum>(choices: Choices): z.ZodType<z.output<Choices>> {
  const typed = z.string().trim().toLowerCase()
  return typed.pipe(choices as never).meta({ description: choices.description, examples: choices.options })
}

export const scheduleEntrySchema = z.strictObject({
  name: nameSchema.optional().describe("Tells it from the agent's other schedules. Default: the agent's name"),
  cron: z.string().optional().describe("Five fields, in quotes: '0 9 * * MON'. Give one of cron, every, at and after"),
  every: timingFields.every,
  at: timingFields.at,
  after: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe('The schedule of this file that it follows: its name, or agent/name'),
  timezone: z.string().optional().describe('An IANA name, such as Europe/Paris. Default: UTC'),
  taskPrompt: promptSchema.optional().describe('Short for input: {taskPrompt: …}'),
  input: jsonObjectSchema.nullish().describe("What a person would submit in the agent's start form"),
  ...z.object(omit(policyFields, ['calendarIds'])).partial().shape,
  overlap: inAnyCase(policyFields.overlap).optional(),
  onDayOff: inAnyCase(policyFields.onDayOff).optional(),
  missed: inAnyCase(policyFields.missed).optional(),
  calendars: z.array(nameSchema).max(MAX_CALENDARS_PER_SCHEDULE).nullish().describe('Calendars of days off, by name'),
})

const headersEntrySchema = z.union([httpSchema.shape.headers, z.literal(STORED)]).optional()

const agentEntrySchema = z.strictObject({
  name: nameSchema.regex(SLUG_PATTERN).toLowerCase().describe("The agent's slug"),
  mission: nameSchema.optional().describe('The mission of its schedules, created if new. Default: Default'),
  description: z.string().trim().max(MAX_NOTE_LENGTH).optional().describe('What a built-in, A2A or HTTP agent is for'),
  ...definitionSchema.partial().shape,
  mcpServers: z
    .record(z.string().min(1).max(MAX_NAME_LENGTH), z.union([...mcpServerSchema.options, z.literal(STORED)]))
    .nullish()
    .describe('Where its tools come from. Only the file given to studio start --config can add or change these'),
  timeoutSeconds: z
    .int()
    .min(1)
    .max(MAX_TIMEOUT_SECONDS)
    .optional()
    .describe("A built-in, A2A or HTTP agent's. Default: 3600"),
  a2a: a2aSchema.extend({ headers: headersEntrySchema }).optional().describe('For an agent that speaks A2A'),
  http: httpSchema.extend({ headers: headersEntrySchema }).optional().describe('For any service that takes a POST'),
  scheduledStart: scheduledStartSchema.optional(),
  enabled: flagSchema.optional().describe('False skips its slots and refuses every start'),
  limits: agentLimitsSchema.nullish(),
  ...agentCostFields,
  permissions: agentPermissionsSchema.nullish(),
  approval: agentApprovalSchema.nullish(),
  schedule: scheduleEntrySchema.nullish(),
  schedules: z.array(scheduleEntrySchema).nullish().describe('Several schedules, each with a name'),
})

const missionEntrySchema = z.strictObject({
  name: nameSchema,
  maxCostPerMonth: monthlyCapSchema,
  secrets: z
    .record(z.string(), z.string())
    .nullish()
    .describe('By name: a reference to the environment, the value itself, or stored'),
})

const toolServerFields = createToolServerSchema.shape

const toolServerEntrySchema = createToolServerSchema.extend({
  headers: z.union([toolServerFields.headers, z.literal(STORED)]).optional(),
  oauthClient: z.union([toolServerFields.oauthClient, z.literal(STORED)]).optional(),
})

/** The shape of studio.yaml. What a shape cannot say is in rules.ts. */
export const fileSchema = z
  .strictObject({
    workspace: nameSchema.toLowerCase().optional().describe("The workspace's slug; optional while there is only one"),
    currency: currencySchema.nullish(),
    maxCostPerMonth: monthlyCapSchema,
    missions: z
      .array(missionEntrySchema)
      .max(MAX_CAPPED_MISSIONS)
      .nullish()
      .describe('Monthly caps and secrets of missions. A mission that is given one is created if new'),
    providers: z.array(createProviderSchema).max(MAX_PROVIDERS).nullish().describe('AI providers, for agents to name'),
    toolServers: z.array(toolServerEntrySchema).max(MAX_TOOL_SERVERS).nullish().describe('MCP servers, by address'),
    calendars: calendarEntriesSchema,
    agents: z.array(agentEntrySchema),
  })
  .meta({ title: 'studio.yaml', description: "A workspace's declared agents and schedules" })

export type ConfigFile = z.output<typeof fileSchema>
export type AgentEntry = z.output<typeof agentEntrySchema>
export type ScheduleEntry = z.output<typeof scheduleEntrySchema>
