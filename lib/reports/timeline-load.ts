import { setImmediate } from 'node:timers/promises'
import { sumBy } from 'es-toolkit'
import { isDayOff, loadDaysOff } from '@/lib/calendars/days-off'
import type { Actor } from '@/lib/core/actor'
import type { Studio } from '@/lib/core/studio'
import { later, MINUTE, SECOND } from '@/lib/core/time'
import { matching } from '@/lib/schedules/list'
import { cellOf, periodOf, slotsIn, viewPeriod } from './period'
import type { TimelineLoad, TimelineLoadQuery } from './schemas'

/** Schedules that share a timing are worked out once. The most common timings come first, up to both limits. */
export const MAX_TIMINGS = 2000
export const MAX_LOAD_SLOTS = 200_000

/** The engine's timers share this thread, and get a turn after this many timings. */
const TIMINGS_IN_A_TURN = 50

export async function getTimelineLoad(
  { db, clock }: Studio,
  actor: Actor,
  query: TimelineLoadQuery,
): Promise<TimelineLoad> {
  const period = periodOf(query, clock.now())
  const where = matching(actor, { ...query, state: 'active' })
  const timings = await db.schedule.groupBy({
    where,
    by: ['cron', 'timezone', 'startsAt', 'endsAt', 'calendarIds', 'spreadSeconds'],
    _count: { cron: true },
    _min: { createdAt: true },
    orderBy: [{ _count: { cron: 'desc' } }, { cron: 'asc' }, { timezone: 'asc' }],
    take: MAX_TIMINGS,
  })
  const daysOff = await loadDaysOff(db, timings)
  const cells = new Array<number>(cellOf(period, Number(period.to))).fill(0)
  const minutes = new Int32Array((Number(period.to) - Number(period.from)) / MINUTE)
  let [counted, worked] = [0, 0]

  for (const [index, timing] of timings.entries()) {
    if (worked > MAX_LOAD_SLOTS) break
    if (index % TIMINGS_IN_A_TURN === 0) await setImmediate()
    const slots = slotsIn(period, timing)
    const { cron: count } = timing._count
    const createdAt = Number(timing._min.createdAt)
    for (const slot of slots) {
      if (slot <= createdAt || (timing.calendarIds.length > 0 && isDayOff(daysOff, timing, new Date(slot)))) continue
      const [cell, minute] = [cellOf(period, slot), (slot - Number(period.from)) / MINUTE]
      cells[cell] = (cells[cell] ?? 0) + count
      if (timing.spreadSeconds * SECOND < MINUTE) minutes[minute] = (minutes[minute] ?? 0) + count
    }
    counted += count
    worked += slots.length
  }

  const most = Math.max(...minutes)
  return {
    ...viewPeriod(period),
    cells,
    peak: most > 0 ? { at: later(period.from, minutes.indexOf(most) * MINUTE).toISOString(), count: most } : null,
    schedules:
      timings.length < MAX_TIMINGS ? sumBy(timings, ({ _count }) => _count.cron) : await db.schedule.count({ where }),
    counted,
  }
}
