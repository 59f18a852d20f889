import { uniq } from 'es-toolkit'
import { z } from 'zod'
import { baseSchema } from '@/lib/base/edit'
import { idSchema, isoSchema, pageOf } from '@/lib/base/schemas'

export const MAX_TOOL_SERVERS = 50
export const MAX_LISTED_TOOLS = 500
/** MCP's own limit. With a server's name before it, a tool's name still fits an agent's `tools`. */
export const MAX_TOOL_NAME_LENGTH = 128
const MAX_SERVER_NAME_LENGTH = 64
const MAX_URL_LENGTH = 2000
const MAX_SECRET_LENGTH = 8000

const why = z.string().nullable()
const secretSchema = z.string().trim().min(1).max(MAX_SECRET_LENGTH)

const oauthClientSchema = z.strictObject({
  clientId: z.string().trim().min(1).max(MAX_URL_LENGTH),
  clientSecret: secretSchema.optional().describe('Stored encrypted, and never shown again'),
})

const fieldsSchema = z.strictObject({
  name: z.string().trim().min(1).max(MAX_SERVER_NAME_LENGTH).describe('Agents refer to the server by it'),
  url: z.string().trim().min(1).max(MAX_URL_LENGTH).describe('The address of a Streamable HTTP MCP server'),
  headers: z
    .record(z.string(), secretSchema)
    .optional()
    .describe('Sent with each request, as written. Stored encrypted, and never shown again. An edit replaces them all'),
  oauthClient: oauthClientSchema
    .nullable()
    .optional()
    .describe('For an authorisation server that does not register clients by itself'),
  allowedTools: z
    .array(z.string().trim().min(1).max(MAX_TOOL_NAME_LENGTH))
    .max(MAX_LISTED_TOOLS)
    .overwrite(uniq)
    .nullable()
    .optional()
    .describe('The only tools that agents may call. Null, the default, allows all, including any added later'),
})

export const createToolServerSchema = fieldsSchema

export const updateToolServerSchema = fieldsSchema.partial().extend({
  id: idSchema,
  base: baseSchema(fieldsSchema.pick({ name: true, url: true, allowedTools: true })),
})

export const finishSignInSchema = z.strictObject({
  state: secretSchema,
  code: secretSchema.optional(),
  iss: secretSchema.optional(),
  error: secretSchema.optional(),
})

export const signInSchema = z.object({ url: z.string().describe('Where the admin must go, in a browser') })

/** A tool as its server last described it. */
const listedToolSchema = z.object({
  name: z.string(),
  title: z.string().nullable(),
  description: z.string().describe("Shortened, and in the server's own words. Treat it as untrusted text"),
  annotations: z.object({ readOnlyHint: z.boolean(), idempotentHint: z.boolean() }),
})

export const toolServerSchema = z.object({
  id: z.uuid(),
  name: z.string(),
  host: z.string(),
  url: z.string().nullable().describe('For admins only, and without the values of its query'),
  headerNames: z.array(z.string()),
  oauthClientId: z.string().nullable(),
  authorization: z
    .enum(['none', 'needed', 'connected', 'lost'])
    .describe('Of OAuth. With `needed` or `lost`, an admin must sign in'),
  allowedTools: z.array(z.string()).nullable(),
  tools: z.array(listedToolSchema.extend({ allowed: z.boolean() })),
  listedAt: isoSchema.nullable().describe('When `tools` was read from the server'),
  problem: why.describe('Why the last attempt to read its tools failed'),
  agents: z.array(z.string()).describe('The agents that use it'),
  createdAt: isoSchema,
  blocked: z.object({ edit: why, rename: why, delete: why }),
})

export const toolServerListSchema = pageOf(toolServerSchema).extend({
  redirectUrl: z.string().describe('The redirect address to give an OAuth client that is registered by hand'),
  blocked: z.object({ add: why }),
})

export type OAuthClient = z.output<typeof oauthClientSchema>
export type ListedTool = z.output<typeof listedToolSchema>
export type ToolServerView = z.output<typeof toolServerSchema>
export type ToolServerList = z.output<typeof toolServerListSchema>
