import { z } from 'zod'
import { amountSchema, MAX_PRICE } from '@/lib/base/amount'
import { baseSchema } from '@/lib/base/edit'
import { DEFAULT_PROVIDER_ID, PROVIDER_KINDS } from '@/lib/base/provider-kinds'
import { idSchema, isoSchema, jsonObjectSchema, nameSchema, pageOf } from '@/lib/base/schemas'

export const MAX_PROVIDERS = 50
const MAX_URL_LENGTH = 2000
const MAX_KEY_LENGTH = 8000

function pricesOf<Rate extends z.ZodType<number>>(rate: Rate) {
  const price = z.strictObject({ input: rate, output: rate, cachedInput: rate.optional(), cacheWrite: rate.optional() })
  return z.record(nameSchema, price)
}

export const pricesSchema = pricesOf(amountSchema(MAX_PRICE))

const fieldsSchema = z.strictObject({
  name: nameSchema,
  kind: z.string().trim().toLowerCase().pipe(z.enum(PROVIDER_KINDS)),
  baseUrl: z
    .string()
    .trim()
    .max(MAX_URL_LENGTH)
    .nullish()
    .describe("Required for azure and openai-compatible. Default: the kind's own address"),
  prices: pricesSchema.optional().describe('By model, in dollars per million tokens'),
  options: jsonObjectSchema
    .optional()
    .describe("Fields of the provider's own API, merged into the body of every model call. Null removes a field"),
})

const apiKeySchema = z.string().trim().max(MAX_KEY_LENGTH).nullish()

export const createProviderSchema = fieldsSchema.extend({ apiKey: apiKeySchema.describe('Never shown again') })

export const updateProviderSchema = fieldsSchema.partial().extend({
  id: idSchema,
  apiKey: apiKeySchema.describe('Null removes the key. A change of kind or baseUrl needs it again'),
  base: baseSchema(fieldsSchema),
})

export const providerIdSchema = z.strictObject({
  id: z
    .union([z.literal(DEFAULT_PROVIDER_ID), idSchema])
    .describe(`A provider's id, or "${DEFAULT_PROVIDER_ID}" for that of the AI_ variables`),
})

export const testProviderSchema = providerIdSchema.extend({
  model: nameSchema.optional().describe('The model to ask for one word. Without it, only the models are listed'),
})

export const providerSchema = z.object({
  id: z.uuid(),
  name: z.string(),
  kind: z.enum(PROVIDER_KINDS),
  baseUrl: z.string().nullable().describe("Null for the kind's own address, and for all but admins"),
  hasKey: z.boolean(),
  prices: pricesOf(z.number()),
  options: jsonObjectSchema.describe('Empty for all but admins'),
  agentCount: z.int().describe('The agents that name it, as their provider or as their fallback'),
  ollama: z.boolean().describe('Whether it seems to be Ollama, which silently cuts long prompts'),
  updatedAt: isoSchema,
  blocked: z.object({ edit: z.string().nullable(), delete: z.string().nullable() }),
})

export const providerListSchema = pageOf(providerSchema).extend({
  default: z
    .object({ kind: z.enum(PROVIDER_KINDS), model: z.string(), ollama: z.boolean() })
    .nullable()
    .describe('The provider of the AI_ variables, for agents that name none'),
  blocked: z.object({ add: z.string().nullable(), test: z.string().nullable() }),
})

export const modelListSchema = z.object({
  items: z.array(z.object({ id: z.string() })),
  problem: z.string().nullable().describe('Why the provider gave no list'),
})

export const providerTestSchema = z.object({ ok: z.boolean(), message: z.string() })

export type Prices = z.output<typeof pricesSchema>
export type ProviderView = z.output<typeof providerSchema>
export type ProviderList = z.output<typeof providerListSchema>
export type ModelList = z.output<typeof modelListSchema>
export type ProviderTest = z.output<typeof providerTestSchema>
