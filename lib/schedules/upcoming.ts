import { attempt } from 'es-toolkit'
import { type DaysOff, isDayOff } from '@/lib/calendars/days-off'
import { DAY, later, latest } from '@/lib/core/time'
import { instantOf, localDay } from '@/lib/cron/zone'
import type { Schedule } from '@/lib/db/client'
import { nextSlot } from './slots'

/** The next slot that is not a day off. Null for a schedule that is not active, or whose timing cannot be read. */
export function nextRunOf(schedule: Schedule, daysOff: DaysOff, now: Date): Date | null {
  if (schedule.state !== 'active') return null
  const { plannedSlotAt, nextSlotAt, timezone } = schedule
  const [, next] = attempt(() => {
    let slot = plannedSlotAt && plannedSlotAt > now ? plannedSlotAt : nextSlotAt
    while (slot && isDayOff(daysOff, schedule, slot)) {
      const tomorrow = later(new Date(localDay(slot, timezone)), DAY)
        .toISOString()
        .slice(0, 10)
      const endOfDay = later(instantOf(`${tomorrow}T00:00`, timezone), -1)
      slot = nextSlot(schedule, latest(endOfDay, slot))
    }
    return slot
  })
  return next
}
