import { localDay } from '@/lib/cron/zone'
import type { Tx } from '@/lib/db/client'

/** Each calendar's days, by its id. */
export type DaysOff = Map<string, Set<string>>

interface Observer {
  calendarIds: string[]
  timezone: string
}

export async function loadDaysOff(tx: Tx, schedules: Pick<Observer, 'calendarIds'>[]): Promise<DaysOff> {
  const ids = [...new Set(schedules.flatMap((schedule) => schedule.calendarIds))]
  if (ids.length === 0) return new Map()
  const calendars = await tx.calendar.findMany({ where: { id: { in: ids } }, select: { id: true, days: true } })
  return new Map(calendars.map(({ id, days }) => [id, new Set(days)]))
}

export function isDayOff(daysOff: DaysOff, { calendarIds, timezone }: Observer, slot: Date): boolean {
  if (calendarIds.length === 0) return false
  const day = localDay(slot, timezone)
  return calendarIds.some((id) => daysOff.get(id)?.has(day))
}
