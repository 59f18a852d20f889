import { z } from 'zod'
import { idSchema, instantSchema, isoSchema } from '@/lib/base/schemas'
import { runReasonSchema, runStateSchema } from '@/lib/subjects/runs/schemas'
import { MAX_SPREAD_SECONDS, scheduleFilterSchema } from '@/lib/subjects/schedules/schemas'

export const MAX_BACKFILL_JOBS = 200
export const MAX_BACKFILL_DAYS = 366
/** A smaller spread leaves every start in its slot's minute. */
export const LEAST_SPREAD_SECONDS = 60

const chosenSchedules = scheduleFilterSchema.pick({ search: true, agent: true, missionId: true }).shape
const refusedSchema = z.array(z.object({ message: z.string(), count: z.int() }))

const includeSchema = z.enum(['failed', 'all']).default('failed')

export const slotRangeSchema = z.strictObject({
  from: instantSchema.describe('Slots at or after this instant'),
  to: instantSchema.describe('Slots at or before this instant. Those still ahead are left out'),
  include: includeSchema.describe(
    'Only the failed or missed slots that no later run made good, or every slot of one schedule',
  ),
  scheduleId: idSchema.optional(),
  ...chosenSchedules,
})

const pickedSlotSchema = z.strictObject({ scheduleId: idSchema, slot: instantSchema })

export const createBackfillSchema = z.strictObject({
  slots: z.array(pickedSlotSchema).min(1).max(MAX_BACKFILL_JOBS).optional().describe('Give these, or a range'),
  include: includeSchema.describe('For `slots`: only `all` repeats one that has succeeded, or whose end is unknown'),
  range: slotRangeSchema.optional(),
})

export const backfillPreviewSchema = z.object({
  jobs: z.int(),
  cost: z.number().nullable().describe('In dollars, of the jobs that have an estimate. Null when none has'),
  unpricedJobs: z.int().describe('The jobs that `cost` leaves out, since no recent run gives a price'),
  slots: z
    .array(
      z.object({
        scheduleId: z.uuid(),
        scheduleName: z.string(),
        timezone: z.string(),
        slot: isoSchema,
        state: runStateSchema.nullable().describe('Of its first run. Null if it has none'),
        reason: runReasonSchema.nullable(),
        cost: z.number().nullable(),
      }),
    )
    .describe('Oldest first'),
  limit: z.int().describe('The most slots that one request may run'),
  more: z.boolean().describe('The range has further slots, beyond the limit'),
  underWay: z.int().describe('Slots that are left out, since a run of theirs is waiting or running'),
  refused: refusedSchema.describe('Slots that are left out, since the caller cannot start them now'),
})

export const backfillSchema = z.object({
  id: z.uuid(),
  requestedBy: z.string().nullable(),
  requestedAt: isoSchema,
  scheduleNames: z.array(z.string()),
  jobs: z.int(),
  waiting: z.int().describe('How many have not begun, and can be cancelled'),
  running: z.int(),
  succeeded: z.int(),
  unsuccessful: z.int().describe('How many ended in any other way'),
  runs: z.array(z.object({ id: z.uuid(), scheduleId: z.uuid(), slot: isoSchema, state: runStateSchema })),
  blocked: z.object({ cancel: z.string().nullable() }).describe('Why the caller may not; null where they may'),
})

export const listBackfillsSchema = z.strictObject({ scheduleId: idSchema.optional() })

export const backfillListSchema = z.object({ items: z.array(backfillSchema) })

export const spreadSchema = z.strictObject({
  at: instantSchema.describe('The minute of the pile-up'),
  spreadSeconds: z.int().min(LEAST_SPREAD_SECONDS).max(MAX_SPREAD_SECONDS).default(900),
  ...chosenSchedules,
  dryRun: z.boolean().default(false),
})

export const spreadResultSchema = z.object({
  changed: z.int(),
  schedules: z
    .array(z.object({ id: z.uuid(), name: z.string(), delaySeconds: z.int() }))
    .describe('Up to 100 of them, each with how long after its slot it then starts'),
  busiestMinute: z.int().describe("The most of the pile-up's schedules that then start in one minute"),
  refused: refusedSchema.describe('Those that the caller may not edit, which stay as they are'),
})

export type SlotRange = z.output<typeof slotRangeSchema>
export type PickedSlot = z.output<typeof pickedSlotSchema>
export type BackfillPreview = z.output<typeof backfillPreviewSchema>
export type Backfill = z.output<typeof backfillSchema>
export type SpreadResult = z.output<typeof spreadResultSchema>
