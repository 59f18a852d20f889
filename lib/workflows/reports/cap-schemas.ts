import { z } from 'zod'
import { idSchema, nameSchema } from '@/lib/base/schemas'

export const capsQuerySchema = z.strictObject({ missionId: idSchema.optional() })

export const capsSchema = z.object({
  workspace: z.number().nullable().describe('In dollars, for a UTC month'),
  mission: z.number().nullable(),
  blocked: z.object({
    start: z.string().nullable().describe('Says which cap is spent, if one is'),
    edit: z.string().nullable(),
  }),
})

export const unpricedAgentsSchema = z.object({
  items: z.array(
    z.object({
      name: z.string(),
      displayName: z.string(),
      provider: z.string().nullable(),
      model: z.string().nullable().describe('Its model or fallback that has no price. Null for a remote agent'),
    }),
  ),
  more: z.boolean().describe('Whether there may be others'),
})

export const modelPriceQuerySchema = z.strictObject({
  provider: nameSchema.optional().describe('Its name. Default: the provider of the AI_ variables'),
  model: nameSchema.optional(),
})

export const modelPriceSchema = z.object({
  model: z.string().nullable().describe('Null when there is no such provider, or no model was named'),
  price: z
    .object({ input: z.number(), cachedInput: z.number(), cacheWrite: z.number(), output: z.number() })
    .nullable()
    .describe('In dollars per million tokens, for a short input. Null when it is unpriced'),
  providerId: z.uuid().nullable().describe('Null for the default provider, which takes no prices'),
  blocked: z.object({ edit: z.string().nullable() }),
})

export type Caps = z.output<typeof capsSchema>
export type UnpricedAgents = z.output<typeof unpricedAgentsSchema>
export type ModelPrice = z.output<typeof modelPriceSchema>
