import { z } from 'zod'
import { ROLES } from '@/lib/base/actor'
import { amountSchema, capSchema, MAX_PRICE } from '@/lib/base/amount'
import { flagSchema, idSchema, isoSchema, MAX_NAME_LENGTH, pageQuery } from '@/lib/base/schemas'
import { formSchema } from '@/lib/forms/schema'
import { UNSCHEDULABLE_REASONS } from '@/lib/protocol/capabilities'
import { ENDPOINT_KINDS, endpointViewSchema } from './endpoint-schemas'

const MAX_ACTIONS_PER_MINUTE = 1_000_000
const MAX_TOKENS_PER_DAY = 2_000_000_000
const MAX_CONCURRENT_TASKS = 1_000_000
const MAX_REQUIRED_TOOLS = 1000
const MAX_TOOL_NAME_LENGTH = 300
const MIN_APPROVAL_EXPIRY_SECONDS = 60
const MAX_APPROVAL_EXPIRY_SECONDS = 30 * 24 * 3600

/** An agent's slug as a caller writes it. */
export const agentNameSchema = z.string().trim().toLowerCase().min(1).max(MAX_NAME_LENGTH).describe("The agent's slug")

export const byAgentNameSchema = z.strictObject({ name: agentNameSchema })

/** Null resets a limit to the system value. */
export const agentLimitsSchema = z.strictObject({
  maxActionsPerMinute: z.int().min(1).max(MAX_ACTIONS_PER_MINUTE).nullish(),
  maxTokensPerDay: z.int().min(1).max(MAX_TOKENS_PER_DAY).nullish(),
  maxConcurrentTasks: z.int().min(1).max(MAX_CONCURRENT_TASKS).nullish(),
})

export const agentCostFields = {
  maxCostPerRun: capSchema.describe('In dollars. Null for no cap'),
  tokenPrice: amountSchema(MAX_PRICE)
    .nullish()
    .describe('In dollars per million, for the tokens that a remote agent reports without a cost'),
}

export const agentPermissionsSchema = z.strictObject({
  trigger: z
    .array(z.string().trim().toLowerCase().pipe(z.enum(ROLES)))
    .nullish()
    .describe("Who may start it: roles, [] for nobody, or null for the mission's owners and admins"),
})

const approvalModeSchema = z
  .enum(['none', 'all', 'selective'])
  .describe('`all` holds each run before it starts. `selective` holds the tool calls that `required` names')

export const agentApprovalSchema = z.strictObject({
  mode: z.string().trim().toLowerCase().pipe(approvalModeSchema).optional(),
  required: z
    .array(z.string().trim().min(1).max(MAX_TOOL_NAME_LENGTH))
    .max(MAX_REQUIRED_TOOLS)
    .nullish()
    .describe("A built-in agent's tools whose calls wait for a person, each as `tool` or `server/tool`"),
  expirySeconds: z
    .int()
    .min(MIN_APPROVAL_EXPIRY_SECONDS)
    .max(MAX_APPROVAL_EXPIRY_SECONDS)
    .nullish()
    .describe(
      "How long a run or a request waits. Null: a run until its schedule's next slot, or a day, and a request 7 days",
    ),
  escalateAfterSeconds: z
    .int()
    .min(1)
    .max(MAX_APPROVAL_EXPIRY_SECONDS)
    .nullish()
    .describe('How long a request waits before the admins are told too; null for never'),
})

const agentNeedSchema = z.enum(['unreachable', 'budget'])

export type AgentNeed = z.output<typeof agentNeedSchema>

export const listAgentsSchema = z.strictObject({
  schedulable: flagSchema.optional(),
  startable: flagSchema.optional(),
  refused: flagSchema.optional().describe('Only those that another key tried to register'),
  need: agentNeedSchema.optional().describe('Only those that the overview counts under this need'),
  search: z.string().trim().max(MAX_NAME_LENGTH).optional(),
  ...pageQuery,
})

export const agentSettingsSchema = z.strictObject({
  limits: agentLimitsSchema.optional(),
  ...agentCostFields,
  enabled: z.boolean().optional(),
  permissions: agentPermissionsSchema.optional(),
  approval: agentApprovalSchema.optional(),
})

export const handOverAgentSchema = byAgentNameSchema.extend({
  keyId: z.string().trim().min(1).max(MAX_NAME_LENGTH).optional().describe('The last refused key when left out'),
})

export const agentFormQuerySchema = byAgentNameSchema.extend({ missionId: idSchema.optional() })

export const listRegistrationsSchema = z.strictObject({ agent: agentNameSchema.optional(), ...pageQuery })

const limitsSchema = z.object({ maxActionsPerMinute: z.int(), maxTokensPerDay: z.int(), maxConcurrentTasks: z.int() })
const permissionSchema = z.object({ allowed: z.boolean(), whyNot: z.string().nullable() })

export const agentViewSchema = z.object({
  id: z.string(),
  name: z.string().describe('The slug'),
  displayName: z.string(),
  description: z.string(),
  version: z.string().nullable(),
  kind: z.enum(['remote', 'builtin', ...ENDPOINT_KINDS]).describe('A remote agent is one that registers by itself'),
  schedulable: z.boolean(),
  reason: z.enum(UNSCHEDULABLE_REASONS).nullable().describe('Why it cannot be scheduled'),
  reasonText: z.string().nullable(),
  capabilityChangedAt: isoSchema,
  startable: z.boolean(),
  reachable: z
    .boolean()
    .nullable()
    .describe('Null until Studio has called it at this address, or since it registered after a failed call'),
  reachableChangedAt: isoSchema.nullable(),
  followable: z.boolean().describe('Whether Studio can learn how a job is doing'),
  stoppable: z.boolean(),
  hasForm: z.boolean(),
  timeoutSeconds: z.int(),
  address: z.string().nullable(),
  endpoint: endpointViewSchema.nullable().describe('Of an A2A or HTTP agent, whose `address` is only an origin'),
  addressNotice: z.string().nullable().describe('Warns of an address such as 0.0.0.0'),
  registeredAt: isoSchema.nullable(),
  keyId: z.string().nullable().describe('The agent key that it belongs to'),
  keyName: z.string().nullable().describe('Null once that key is revoked'),
  refusedKey: z
    .object({ keyId: z.string(), keyName: z.string(), address: z.string().nullable(), at: isoSchema })
    .nullable()
    .describe('Another key that tried to register it'),
  declared: z.boolean().describe('Whether studio.yaml names it'),
  settingsNotice: z.string().nullable().describe('Says that studio.yaml will set the settings again'),
  enabled: z.boolean(),
  limits: limitsSchema,
  ownLimits: z
    .object({
      maxActionsPerMinute: z.int().nullable(),
      maxTokensPerDay: z.int().nullable(),
      maxConcurrentTasks: z.int().nullable(),
    })
    .describe('Null where the system value applies'),
  systemLimits: limitsSchema,
  maxCostPerRun: z.number().nullable(),
  tokenPrice: z.number().nullable(),
  permissions: z.object({ trigger: z.array(z.enum(ROLES)).nullable() }),
  approval: z.object({
    mode: approvalModeSchema,
    required: z.array(z.string()),
    expirySeconds: z.int().nullable(),
    escalateAfterSeconds: z.int().nullable(),
  }),
  usage: z.object({
    tokensToday: z.number().nullable().describe('Null for a remote agent that has never reported tokens'),
    reported: z.boolean(),
    spent: z.boolean().describe('Also true when the tokens left were too few for a built-in job'),
    resetsAt: isoSchema,
  }),
  schedules: z.object({ active: z.int(), paused: z.int(), ended: z.int() }).describe('Those that the caller can see'),
  can: z.object({
    start: permissionSchema,
    schedule: permissionSchema,
    manage: permissionSchema,
    edit: permissionSchema.describe('Change its prompt, model and tools or its address, retire it or bring it back'),
  }),
})

export const agentFormViewSchema = z.object({
  form: formSchema.nullable().describe('Null when the agent has none, or none was ever seen'),
  live: z.boolean().describe('False when the agent could not be asked, so that this is the last form seen'),
  loadedAt: isoSchema.nullable(),
  notice: z.string().nullable().describe('Why the form is not live'),
})

export const registrationViewSchema = z.object({
  id: z.string(),
  receivedAt: isoSchema,
  keyId: z.string(),
  address: z.string(),
  accepted: z.boolean(),
  agents: z.array(z.string()),
})

export const connectionSettingsSchema = z.object({
  variables: z.array(z.object({ name: z.string(), value: z.string().nullable() })).describe('Null stands for the key'),
  mcpUrl: z.string().describe('The address to give an assistant'),
})

export type AgentView = z.infer<typeof agentViewSchema>
export type AgentFormView = z.infer<typeof agentFormViewSchema>
export type RegistrationView = z.infer<typeof registrationViewSchema>
export type ConnectionSettings = z.infer<typeof connectionSettingsSchema>
export type AgentSettings = z.output<typeof agentSettingsSchema>
