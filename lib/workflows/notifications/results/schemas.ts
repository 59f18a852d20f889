import { z } from 'zod'
import { idSchema, isoSchema } from '@/lib/base/schemas'
import { WEBHOOK_FORMATS } from '@/lib/subjects/alerts/webhook-formats'
import { recipientFields } from '@/lib/subjects/schedules/deliver-schemas'

export const MAX_DELIVERIES_PER_RUN = 200

const problemSchema = z.object({ code: z.string(), message: z.string() }).nullable()

const runDeliverySchema = z.object({
  id: z.uuid().describe('Also its `webhook-id`, and the first part of its `Message-ID`'),
  channel: z
    .enum(['email', ...WEBHOOK_FORMATS])
    .nullable()
    .describe('Null once its webhook is deleted'),
  recipient: z.string().nullable().describe("The address, or the webhook's name while it exists"),
  email: z.string().nullable(),
  webhookId: z.uuid().nullable(),
  state: z.enum(['pending', 'sent', 'failed', 'withheld']),
  attempts: z.int(),
  at: isoSchema.describe('The last attempt, or when it was recorded'),
  problem: problemSchema,
})

export const runDeliveriesSchema = z.object({
  items: z.array(runDeliverySchema).describe('Oldest first. Sending again adds an item'),
  withheld: problemSchema.describe('Why the result went to nobody, such as `unchanged`'),
  blocked: z.object({ send: z.string().nullable() }),
})

export const sendResultSchema = z
  .strictObject({ id: idSchema, ...recipientFields })
  .describe("With neither list, it goes to the recipients that the run's schedule has now")

export type RunDeliveries = z.output<typeof runDeliveriesSchema>
export type SendResult = z.output<typeof sendResultSchema>
