import { z } from 'zod'
import { capSchema } from '@/lib/base/amount'
import { baseSchema } from '@/lib/base/edit'
import { instantSchema, isoSchema, nameSchema, noteSchema, pauseTermsSchema } from '@/lib/base/schemas'
import { untilZoneSchema } from '@/lib/cron/until-zone'
import { currencySchema } from './currency'

export const freezeSchema = z.strictObject({
  note: noteSchema.optional(),
  until: instantSchema.nullish(),
  untilZone: untilZoneSchema,
  base: baseSchema(z.strictObject({ freeze: pauseTermsSchema })),
})

export const monthlyCapSchema = capSchema.describe('In dollars, for a UTC month. Null for no cap. Only admins set it')

const editSchema = z.strictObject({
  name: nameSchema.optional().describe('Its address stays as it is'),
  maxCostPerMonth: monthlyCapSchema,
  currency: currencySchema.nullish(),
})

export const updateWorkspaceSchema = editSchema.extend({ base: baseSchema(editSchema) })

export const workspaceSchema = z.object({
  slug: z.string(),
  name: z.string(),
  freeze: z
    .object({
      at: isoSchema,
      by: z.string().nullable(),
      note: z.string().nullable(),
      until: isoSchema.nullable(),
      untilZone: z.string().nullable(),
    })
    .nullable(),
  currency: currencySchema.nullable(),
  maxCostPerMonth: z.number().nullable(),
  engineHealthy: z.boolean(),
  pendingApprovals: z.int(),
  awaitingRuns: z.int().describe('How many runs under way wait for a person'),
})

export type WorkspaceView = z.output<typeof workspaceSchema>
