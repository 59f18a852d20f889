import { z } from 'zod'
import { createToolServerSchema } from '@/lib/subjects/tool-servers/schemas'

/** The kinds of agent that an admin adds by giving an address. Each has a field of its own name in a request. */
export const ENDPOINT_KINDS = ['a2a', 'http'] as const

export type EndpointKind = (typeof ENDPOINT_KINDS)[number]

export function isEndpointKind(kind: string): kind is EndpointKind {
  return ENDPOINT_KINDS.some((known) => known === kind)
}

const { url, headers } = createToolServerSchema.shape

export const a2aSchema = z.strictObject({
  cardUrl: url.describe("The address of the agent's card, or of the agent itself"),
  headers,
  origin: url.optional().describe('Confirms where the headers may go, if the card takes tasks at another origin'),
})

export const httpSchema = z.strictObject({
  url: url.describe('Where each input is posted'),
  headers,
  honoursKey: z
    .boolean()
    .optional()
    .describe('Whether it does the work only once for each Idempotency-Key, so that a start may be repeated'),
})

export const scheduledStartSchema = z
  .boolean()
  .describe('Whether an A2A or HTTP agent may be scheduled. Turning it off pauses its schedules')

export const endpointViewSchema = z.object({
  url: z.string().nullable().describe('For admins only, and without the values of its query'),
  headerNames: z.array(z.string()),
  honoursKey: z.boolean(),
  scheduledStart: z.boolean(),
})

export const cardViewSchema = z.object({
  name: z.string(),
  description: z.string(),
  skills: z.array(z.object({ name: z.string(), description: z.string(), examples: z.array(z.string()) })),
  protocolVersion: z.string(),
  origin: z.string().describe('Where its tasks, and any headers, are sent'),
  needsCredentials: z.boolean(),
})

export const signingSecretSchema = z.object({ secret: z.string().describe('Shown only this once') })

export type CardView = z.output<typeof cardViewSchema>
