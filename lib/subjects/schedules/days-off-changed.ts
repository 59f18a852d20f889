import type { Studio } from '@/lib/context/studio'
import type { Prisma, Tx } from '@/lib/db/client'
import { patchRows } from '@/lib/db/rows'
import { storedSlots } from './change'
import { isDayOff } from './days-off'
import { loadDaysOffForSlots } from './slots'
import { applyTimedChanges } from './timed-change'

const DEPENDS_ON_DAYS_OFF: Prisma.ScheduleWhereInput = {
  state: { not: 'ended' },
  OR: [{ onDayOff: { not: 'skip' } }, { cron: { contains: 'WD' } }],
}

/**
 * Works out again the next slot of those schedules whose slots depend on their days off. Call it once a calendar has
 * changed, with the agents locked and the slots that were due planned.
 */
export async function moveSlotsAgain(
  studio: Studio,
  tx: Tx,
  users: Prisma.ScheduleWhereInput,
  now: Date,
): Promise<void> {
  const stored = await tx.schedule.findMany({ where: { AND: [users, DEPENDS_ON_DAYS_OFF] }, omit: { input: true } })
  const schedules = await applyTimedChanges(studio, tx, stored, now)
  const daysOff = await loadDaysOffForSlots(tx, schedules)
  const patches = schedules.flatMap((schedule) => {
    const { id, nextSlotAt: before, onDayOff, cron } = schedule
    const slots = storedSlots(schedule, daysOff, now)
    const movesBack = onDayOff === 'before' || cron?.includes('LWD')
    // A slot that could only move into the past stays where it is, so that the history shows it as skipped.
    const isLost =
      movesBack && before && !(slots.nextSlotAt && slots.nextSlotAt <= before) && isDayOff(daysOff, schedule, before)
    return isLost ? [] : { id, ...slots }
  })
  await patchRows(tx, 'schedules', patches)
}
