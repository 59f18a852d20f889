import { z } from 'zod'
import { baseSchema } from '@/lib/base/edit'
import { idSchema, nameSchema, noteSchema } from '@/lib/base/schemas'
import { definitionSchema } from '@/lib/subjects/agents/builtin-definition'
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

export const createAgentSchema = newBuiltinSchema.extend(agentSettingsSchema.shape)

const editSchema = builtinFieldsSchema.partial().extend(agentSettingsSchema.shape)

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

export type BuiltinFields = z.output<typeof builtinFieldsSchema>
export type NewBuiltin = z.output<typeof newBuiltinSchema>
export type SavedAgent = z.output<typeof savedAgentSchema>
