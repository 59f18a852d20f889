import { z } from 'zod'
import { baseSchema } from '@/lib/base/edit'
import { flagSchema, idSchema, isoSchema, MAX_NAME_LENGTH, nameSchema, noteSchema, pageQuery } from '@/lib/base/schemas'
import { monthlyCapSchema } from '@/lib/subjects/workspace/schemas'

export const MAX_OWNERS = 200

export const createMissionSchema = z.strictObject({ name: nameSchema, description: noteSchema.optional() })

const editSchema = createMissionSchema.partial().extend({
  ownerIds: z.array(z.string().max(MAX_NAME_LENGTH)).min(1).max(MAX_OWNERS).optional().describe('Replaces the owners'),
  maxCostPerMonth: monthlyCapSchema,
})

export const updateMissionSchema = editSchema.extend({ id: idSchema, base: baseSchema(editSchema) })

export const listMissionsSchema = z.strictObject({
  search: z.string().trim().max(MAX_NAME_LENGTH).optional(),
  mine: flagSchema.optional(),
  state: z.enum(['active', 'archived', 'all']).default('active'),
  ...pageQuery,
})

export const missionSchema = z.object({
  id: z.uuid(),
  name: z.string(),
  description: z.string(),
  owners: z.array(z.object({ id: z.string(), name: z.string(), email: z.string() })),
  mine: z.boolean(),
  maxCostPerMonth: z.number().nullable(),
  scheduleCount: z.int(),
  createdAt: isoSchema,
  archived: z.object({ at: isoSchema, by: z.string() }).nullable(),
  blocked: z.object({ edit: z.string().nullable(), schedule: z.string().nullable() }),
})

export type MissionView = z.output<typeof missionSchema>
