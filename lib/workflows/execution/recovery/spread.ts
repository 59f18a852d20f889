import { attempt, chunk, countBy, sortBy } from 'es-toolkit'
import type { z } from 'zod'
import { type Actor, requireWriter } from '@/lib/base/actor'
import type { Refusal } from '@/lib/base/refusal'
import { later, MINUTE, SECOND } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { Prisma, type Tx } from '@/lib/db/client'
import { SCHEDULES_PER_STEP } from '@/lib/subjects/schedules/bulk-steps'
import { type DaysOff, loadDaysOff } from '@/lib/subjects/schedules/days-off'
import { accessToSchedules, lockSchedules, visibleTo } from '@/lib/subjects/schedules/find'
import { forecastSlot } from '@/lib/subjects/schedules/forecast'
import { type ScheduleRow, selectSchedules } from '@/lib/subjects/schedules/row'
import { type ScheduleAccess, whyNotEdit } from '@/lib/subjects/schedules/rules'
import { type Rhythm, slotsFor } from '@/lib/subjects/schedules/slots'
import { editSchedules } from '@/lib/subjects/schedules/store'
import { chooseSchedules, selectIdsByTiming } from '@/lib/workflows/history/chosen-schedules'
import { countRefusals } from './refusals'
import { LEAST_SPREAD_SECONDS, type SpreadResult, type spreadSchema } from './schemas'

const MAX_EXAMINED = 50_000
const MAX_NAMED = 100

interface Piled {
  schedule: ScheduleRow
  refusal: Refusal
  slot: Date
  /** When it starts afterwards. */
  dueAt: Date
}

/**
 * Gives a spread to the schedules that are due in one minute and have none to speak of. Each step is a transaction of
 * its own, and a schedule that has been spread is no longer found, so the same request again changes only the rest.
 */
export async function spreadSchedules(
  studio: Studio,
  actor: Actor,
  { at, spreadSeconds, dryRun, ...filter }: z.output<typeof spreadSchema>,
): Promise<SpreadResult> {
  requireWriter(actor)
  const { db } = studio
  const minute = new Date(Math.floor(at.getTime() / MINUTE) * MINUTE)
  const chosen = Prisma.sql`${await chooseSchedules(db, actor, filter)} AND "spreadSeconds" < ${LEAST_SPREAD_SECONDS}`
  const timings = await selectIdsByTiming(db, chosen, MAX_EXAMINED)
  const daysOff = await loadDaysOff(db, timings)
  const ids = timings.flatMap((timing) => (slotIn(minute, timing, daysOff) ? timing.ids.split(',') : []))

  function examine(access: ScheduleAccess): Piled[] {
    const { schedule } = access
    const slot = schedule.spreadSeconds < LEAST_SPREAD_SECONDS && slotIn(minute, schedule, daysOff)
    if (!slot) return []
    const refusal = whyNotEdit(access)
    const { reason, dueAt } = forecastSlot(refusal ? schedule : { ...schedule, spreadSeconds }, { daysOff }, slot)
    return reason ? [] : [{ schedule, refusal, slot, dueAt }]
  }

  async function spread(tx: Tx, some: string[]): Promise<Piled[]> {
    const { accesses, now } = await lockSchedules(studio, tx, actor, { ...visibleTo(actor), id: { in: some } })
    const piled = accesses.flatMap(examine)
    const edits = piled.flatMap(({ schedule, refusal }) => (refusal ? [] : { schedule, terms: { spreadSeconds } }))
    await editSchedules(studio, tx, actor, edits, now)
    return piled
  }

  const piled: Piled[] = []
  for (const some of chunk(ids, SCHEDULES_PER_STEP)) {
    if (dryRun)
      piled.push(...(await accessToSchedules(db, actor, await selectSchedules(db, 'id', some))).flatMap(examine))
    else piled.push(...(await db.$transaction((tx) => spread(tx, some)).finally(studio.wake)))
  }
  return sumUp(piled, actor)
}

function slotIn(minute: Date, rhythm: Rhythm, daysOff: DaysOff): Date | undefined {
  return attempt(() => slotsFor(rhythm, daysOff).between(later(minute, -1), later(minute, MINUTE - 1), 1))[1]?.[0]
}

function sumUp(piled: Piled[], { locale }: Actor): SpreadResult {
  const changed = piled.flatMap(({ schedule: { id, name }, refusal, slot, dueAt }) =>
    refusal ? [] : { id, name, delaySeconds: (dueAt.getTime() - slot.getTime()) / SECOND },
  )
  const perMinute = countBy(piled, ({ dueAt }) => Math.floor(dueAt.getTime() / MINUTE))
  return {
    changed: changed.length,
    schedules: sortBy(changed, ['delaySeconds', 'name']).slice(0, MAX_NAMED),
    busiestMinute: Math.max(0, ...Object.values(perMinute)),
    refused: countRefusals(
      piled.flatMap(({ refusal }) => refusal ?? []),
      locale,
    ),
  }
}
