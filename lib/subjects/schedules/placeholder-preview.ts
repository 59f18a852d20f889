import { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { idSchema, instantSchema } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import { readZone } from '@/lib/cron/read'
import { placeholderValuesOf } from '@/lib/forms/placeholders'
import { findSchedule } from './find'
import { selectScheduleFacts } from './run-facts-sql'

export const placeholderQuerySchema = z.strictObject({
  scheduleId: idSchema.optional(),
  timezone: z.string().optional().describe("Default: the schedule's, or UTC"),
  slot: instantSchema.optional().describe('Without one, the values are those of a manual start'),
})

export const placeholderPreviewSchema = z.object({
  timezone: z.string(),
  values: z.record(z.string(), z.string()).describe('By name, without `studio.`'),
})

/** The values that a run would get if nothing changed before it. A slot with no schedule is of one about to be saved. */
export async function previewPlaceholders(
  { db, clock }: Studio,
  actor: Actor,
  { scheduleId, timezone: typedZone, slot }: z.output<typeof placeholderQuerySchema>,
): Promise<z.output<typeof placeholderPreviewSchema>> {
  const now = clock.now()
  const schedule = scheduleId ? await findSchedule(db, actor, scheduleId) : null
  const timezone = readZone(typedZone ?? schedule?.timezone ?? 'UTC')
  const past = schedule ? await selectScheduleFacts(db, schedule.id) : { lastSuccessAt: null, previousResult: null }
  const scheduleCreatedAt = schedule?.createdAt ?? (slot ? now : null)
  const at = slot ?? now
  return { timezone, values: placeholderValuesOf({ at, now: at, timezone, scheduleCreatedAt, ...past }) }
}
