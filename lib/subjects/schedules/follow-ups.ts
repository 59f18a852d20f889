import { groupBy, keyBy } from 'es-toolkit'
import { earliest, later, MINUTE } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Tx, UpstreamEnding } from '@/lib/db/client'
import { finish } from '@/lib/subjects/runs/life/finish'
import { MAX_BACKLOG } from '@/lib/subjects/runs/life/missed'
import type { RunReason } from '@/lib/subjects/runs/states'
import { loadDaysOff } from './days-off'
import { type Conditions, forecastSlot } from './forecast'
import { type NewRun, runFor } from './plan'
import { isUnreadable } from './readable'
import type { ScheduleRow } from './row'
import { insertSlotRuns } from './store-runs'
import { applyTimedChanges } from './timed-change'
import { takeEndings } from './upstream-endings'
import { type FollowerFacts, selectFollowerFacts } from './upstream-sql'

/** Gives these schedules a run for each end of the schedule that they follow. Their agents must be locked. */
export async function storeFollowUps(studio: Studio, tx: Tx, stored: ScheduleRow[], now: Date): Promise<void> {
  const schedules = await applyTimedChanges(studio, tx, stored, now)
  const ids = schedules.map(({ id }) => id)
  const endings = await takeEndings(tx, ids)
  if (!endings[0]) return
  const since = later(earliest(endings[0].endedAt, now), -MINUTE)
  const facts = keyBy(await selectFollowerFacts(tx, ids, since), ({ id }) => id)
  const conditions = { daysOff: await loadDaysOff(tx, schedules) }
  const bySchedule = groupBy(endings, ({ scheduleId }) => scheduleId)
  const runs = schedules.flatMap((schedule) =>
    planFollowUps(schedule, facts[schedule.id] as FollowerFacts, bySchedule[schedule.id] ?? [], conditions, now),
  )
  await insertSlotRuns(studio, tx, runs, now)
}

/**
 * One run for each ending, whose slot is the instant of that end. The runs form a backlog: however late, and whatever
 * is still running, each waits its turn and is not dropped.
 */
export function planFollowUps(
  schedule: ScheduleRow,
  { mayRead, unfinished, slotsMs }: Omit<FollowerFacts, 'id'>,
  endings: UpstreamEnding[],
  conditions: Conditions,
  now: Date,
): NewRun[] {
  const own = endings.filter(({ upstreamId }) => upstreamId === schedule.after)
  const slots = distinctSlots(own, new Set(slotsMs), now)
  const unreadable = own.length > 0 && isUnreadable(schedule, now)
  let room = MAX_BACKLOG - unfinished
  return own.flatMap((ending, index): NewRun[] => {
    const slot = slots[index] as Date
    const hindrance = unreadable ? 'unreadable' : forecastSlot(schedule, conditions, slot).reason
    // A schedule has no slots while it is paused, or outside its dates.
    if (hindrance && hindrance !== 'excluded' && hindrance !== 'unreadable') return []
    const run: NewRun = { ...runFor(schedule, conditions, slot), missed: 'all', upstreamRunId: ending.runId }
    // How the other schedule's run ended is not told to a schedule that may not read it.
    if (!mayRead) return [{ ...run, ...finish('skipped', 'upstream_hidden', now), upstreamRunId: null }]
    const reason = hindrance ?? (ending.reason as RunReason | null) ?? (room-- > 0 ? null : 'overlap')
    return [reason ? { ...run, ...finish('skipped', reason, now), dueAt: slot } : { ...run, backlog: true }]
  })
}

/** No two runs of a schedule have the same slot, so one that is taken gives way to the millisecond before. */
function distinctSlots(endings: UpstreamEnding[], taken: Set<number>, now: Date): Date[] {
  const newestFirst = endings.toReversed().map(({ endedAt }) => {
    let slot = earliest(endedAt, now).getTime()
    while (taken.has(slot)) slot--
    taken.add(slot)
    return new Date(slot)
  })
  return newestFirst.toReversed()
}
