import { z } from 'zod'
import { baseSchema } from '@/lib/base/edit'
import { idSchema, nameSchema, noteSchema } from '@/lib/base/schemas'
import { definitionSchema } from '@/lib/subjects/agents/builtin-definition'
import {
  a2aSchema,
  httpSchema,
  scheduledStartSchema,
  signingSecretSchema,
} from '@/lib/subjects/agents/endpoint-schemas'
import { agentSettingsSchema, agentViewSchema, byAgentNameSchema } from '@/lib/subjects/agents/schemas'
import { createScheduleSchema, MAX_TIMEOUT_SECONDS } from '@/lib/subjects/schedules/schemas'

const { shape } = definitionSchema

/** What an admin writes of a built-in agent. It has no `mcpServers`, which can run commands. Null is the default. */
export const builtinFieldsSchema = z.strictObject({
  displayName: nameSchema.optional(),
  description: noteSchema.optional().describe('What it is for'),
  systemPrompt: shape.systemPrompt.describe('Who the agent is, and how it works'),
  provider: shape.provider.nullable(),
  model: shape.model.nullable(),
  fallback: shape.fallback.nullable(),
  toolServers: shape.toolServers.nullable(),
  tools: shape.tools.nullable(),
  askQuestions: shape.askQuestions.nullable(),
  maxSteps: shape.maxSteps.nullable(),
  maxOutputTokens: shape.maxOutputTokens.nullable(),
  reasoningEffort: shape.reasoningEffort.nullable(),
  timeoutSeconds: z.int().min(1).max(MAX_TIMEOUT_SECONDS).nullish().describe('Default: 3600'),
})

const newBuiltinSchema = builtinFieldsSchema.extend({
  name: nameSchema.describe('Its display name, unless one is given. Its slug is made from this'),
  approval: agentSettingsSchema.shape.approval,
})

/** It takes one of `systemPrompt`, `a2a` and `http`, which gives the agent its kind. */
export const createAgentSchema = newBuiltinSchema.partial({ systemPrompt: true }).extend({
  a2a: a2aSchema.optional().describe('For an agent that speaks A2A'),
  http: httpSchema.optional().describe('For any service that takes a POST'),
  scheduledStart: scheduledStartSchema.optional(),
  ...agentSettingsSchema.shape,
})

export const createdAgentSchema = agentViewSchema.extend({
  secret: signingSecretSchema.shape.secret.optional().describe("Signs an HTTP agent's starts. Shown only this once"),
})

const editSchema = builtinFieldsSchema.partial().extend({
  a2a: a2aSchema.partial().optional(),
  http: httpSchema.partial().optional(),
  scheduledStart: scheduledStartSchema.optional(),
  ...agentSettingsSchema.shape,
})

export const updateAgentSchema = byAgentNameSchema.extend({ ...editSchema.shape, base: baseSchema(editSchema) })

export const storeAgentDraftSchema = z.strictObject({
  id: z.string().trim().toLowerCase().pipe(z.uuid()).describe('A UUID that the caller chooses'),
  agent: newBuiltinSchema,
})

export const saveAgentDraftSchema = storeAgentDraftSchema.extend({
  schedule: createScheduleSchema
    .omit({ agent: true })
    .extend({ missionId: idSchema.optional().describe('Default: the mission named Default, created if need be') })
    .optional(),
})

export const savedAgentSchema = z.object({ agent: agentViewSchema, scheduleId: z.uuid().nullable() })

export type AgentEdit = z.output<typeof editSchema>
export type CreatedAgent = z.output<typeof createdAgentSchema>
export type BuiltinFields = z.output<typeof builtinFieldsSchema>
export type NewBuiltin = z.output<typeof newBuiltinSchema>
export type SavedAgent = z.output<typeof savedAgentSchema>
