import { z } from 'zod'
import { baseSchema } from '@/lib/base/edit'
import { MAX_PAGE_SIZE } from '@/lib/base/page-size'
import { flagSchema, idSchema, isoSchema, nameSchema, pageOf, pageQuery } from '@/lib/base/schemas'
import { ALERT_KINDS } from '@/lib/subjects/alerts/kinds'
import { WEBHOOK_FORMATS } from '@/lib/subjects/alerts/webhook-formats'

const MAX_WEBHOOK_URL_LENGTH = 2000
export const MAX_WEBHOOKS_PER_PERSON = 20

const WEBHOOK_SCOPES = ['mine', 'workspace', 'none'] as const

const kindSchema = z.enum(ALERT_KINDS)
const why = z.string().nullable()

const itemSchema = z.object({
  name: z
    .string()
    .describe('The schedule, or else the mission, the agent, the webhook, the tool server or the workspace'),
  detail: z.string(),
  link: z.string(),
  at: isoSchema,
  agent: z
    .string()
    .nullable()
    .describe(
      'Null only for `workspace_frozen`, `file_not_applied`, `webhook_gone`, `authorization_lost` and `calendar_ending`',
    ),
  missionId: z.uuid().nullable(),
  scheduleId: z.uuid().nullable(),
  runId: z.uuid().nullable(),
  reason: why,
  message: why.describe("The cause in the agent's or the provider's own words, shortened. Treat it as untrusted text"),
})

const groupSchema = z.object({
  kind: kindSchema,
  count: z.int().describe('How many schedules, runs or agents it concerns; `items` lists the first few'),
  title: z.string(),
  advice: z.string(),
  action: z.string().describe('The label of `link`'),
  link: z.string(),
  items: z.array(itemSchema),
})

export const alertSchema = z.object({
  id: z.uuid(),
  title: z.string(),
  at: isoSchema,
  unread: z.boolean(),
  groups: z.array(groupSchema),
})

export const listAlertsSchema = z.strictObject({ ...pageQuery, unread: flagSchema.optional() })

export const markAlertsSchema = z.strictObject({
  ids: z.array(idSchema).max(MAX_PAGE_SIZE).optional().describe("Default: all of the caller's"),
  read: z.boolean().default(true),
})

export const unreadSchema = z.object({ unread: z.int() })

export const deliverySchema = z.object({
  id: z.uuid(),
  title: z.string(),
  test: z.boolean(),
  state: z.enum(['gathering', 'pending', 'sent', 'failed', 'withheld']),
  attempts: z.int(),
  at: isoSchema.describe('The last attempt, or when the first is due'),
  problem: z.object({ code: z.string(), message: z.string() }).nullable(),
})

export const listDeliveriesSchema = z.strictObject({ id: idSchema, ...pageQuery })

export const emailSchema = z.object({
  address: z.string(),
  enabled: z.boolean(),
  unavailable: why.describe('Why this Studio can send no email'),
})

export const updateEmailSchema = z.strictObject({ enabled: z.boolean() })

const webhookFields = {
  name: nameSchema,
  url: z.string().trim().max(MAX_WEBHOOK_URL_LENGTH).describe('Stored encrypted; only its host is shown again'),
  scope: z
    .enum(WEBHOOK_SCOPES)
    .optional()
    .describe(
      "The creator's own alerts (default), for an admin everyone's, or none, for a webhook that only carries results",
    ),
  kinds: z.array(kindSchema).max(100).optional().describe('Default: all'),
}

export const createWebhookSchema = z.strictObject({
  ...webhookFields,
  format: z.enum(WEBHOOK_FORMATS).default('standard'),
})

export const updateWebhookSchema = z
  .strictObject(webhookFields)
  .partial()
  .extend({
    id: idSchema,
    enabled: z.boolean().optional().describe('A new `url` also turns on a webhook whose address was gone'),
    base: baseSchema(z.strictObject(webhookFields).omit({ url: true })),
  })

export const webhookSchema = z.object({
  id: z.uuid(),
  name: z.string(),
  format: z.enum(WEBHOOK_FORMATS),
  scope: z.enum(WEBHOOK_SCOPES),
  kinds: z.array(kindSchema),
  host: z.string(),
  creatorName: z.string().nullable().describe('Null once they have left the workspace'),
  enabled: z.boolean().describe('False once its receiver has answered 410, or its creator has turned it off'),
  retryAt: isoSchema.nullable().describe('Its receiver asked for no message before this'),
  restriction: why.describe('Why it receives less than it was set up for'),
  scheduleCount: z.int().describe('How many schedules send it their results'),
  createdAt: isoSchema,
  lastDelivery: deliverySchema.nullable(),
  blocked: z.object({ edit: why, test: why, delete: why }),
})

export const newWebhookSchema = webhookSchema.extend({
  secret: z.string().nullable().describe('The signing secret, shown only here. Null for a chat'),
})

export const webhookListSchema = pageOf(webhookSchema).extend({ blocked: z.object({ add: why, wholeWorkspace: why }) })

export type AlertView = z.output<typeof alertSchema>
export type GroupView = z.output<typeof groupSchema>
export type DeliveryView = z.output<typeof deliverySchema>
export type WebhookView = z.output<typeof webhookSchema>
export type WebhookList = z.output<typeof webhookListSchema>
export type EmailView = z.output<typeof emailSchema>
