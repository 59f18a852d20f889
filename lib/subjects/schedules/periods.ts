import { attempt } from 'es-toolkit'
import { DAY, earliest, later, latest, MINUTE } from '@/lib/base/time'
import type { Db, SchedulePeriod } from '@/lib/db/client'
import type { DaysOff } from './days-off'
import { loadDaysOffForSlots, slotsFor } from './slots'

/** Longer than the longest gap between two slots, from one 29 February on a given weekday to the next. */
const LOOK_BACK_MS = 41 * 366 * DAY
/** The most periods that are read on each side of an instant. */
const MAX_PERIODS = 500

export interface Surroundings {
  /** Null before the schedule's creation. */
  period: SchedulePeriod | null
  isSlot: boolean
  previousSlot: Date | null
  nextSlot: Date | null
}

/** The first slot in a minute, or else the minute itself, with its surroundings. Only cron keeps to whole minutes. */
export async function lookInto(db: Db, scheduleId: string, minute: Date): Promise<Surroundings & { instant: Date }> {
  const around = await surroundingsOf(db, scheduleId, minute)
  if (around.isSlot) return { ...around, instant: minute }
  const end = later(minute, MINUTE)
  const run = await db.run.findFirst({
    where: { scheduleId, scheduledFor: { gte: minute, lt: end } },
    orderBy: { scheduledFor: 'asc' },
    select: { scheduledFor: true },
  })
  const instant = run?.scheduledFor ?? around.nextSlot
  if (!instant || instant >= end) return { ...around, instant: minute }
  return { ...(await surroundingsOf(db, scheduleId, instant)), instant }
}

/** The period that an instant is in, and the slots on either side, each by the timing that the schedule had then. */
async function surroundingsOf(db: Db, scheduleId: string, instant: Date): Promise<Surroundings> {
  const read = (since: { lt: Date } | { gte: Date }, number: 'asc' | 'desc'): Promise<SchedulePeriod[]> =>
    db.schedulePeriod.findMany({ where: { scheduleId, since }, orderBy: { number }, take: MAX_PERIODS })
  const begun = await read({ lt: instant }, 'desc')
  const onward = [...begun.slice(0, 1), ...(await read({ gte: instant }, 'asc'))]
  const daysOff = await loadDaysOffForSlots(db, [...begun, ...onward])
  const justBefore = later(instant, -1)
  return {
    period: begun[0] ?? null,
    isSlot: firstSlot(onward, daysOff, justBefore)?.getTime() === instant.getTime(),
    previousSlot: lastSlot(begun, daysOff, justBefore),
    nextSlot: firstSlot(onward, daysOff, instant),
  }
}

/** A paused period has slots, which fall in its pause. One that has ended, or whose timing cannot be read, has none. */
function slotOf(period: SchedulePeriod, find: () => Date | null | undefined): Date | null {
  return period.state === 'ended' ? null : (attempt(find)[1] ?? null)
}

function firstSlot(oldestFirst: SchedulePeriod[], daysOff: DaysOff, after: Date): Date | null {
  for (const [index, period] of oldestFirst.entries()) {
    const end = oldestFirst[index + 1]?.since
    const slot = slotOf(period, () => slotsFor(period, daysOff).next(latest(after, period.since)))
    if (slot && !(end && end < slot)) return slot
  }
  return null
}

function lastSlot(newestFirst: SchedulePeriod[], daysOff: DaysOff, through: Date): Date | null {
  for (const [index, period] of newestFirst.entries()) {
    const end = earliest(through, newestFirst[index - 1]?.since ?? through)
    const slot = slotOf(
      period,
      () => slotsFor(period, daysOff).last(latest(period.since, later(end, -LOOK_BACK_MS)), end, 1)[0],
    )
    if (slot) return slot
  }
  return null
}
