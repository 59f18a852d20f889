import { groupBy, sortBy, uniqBy } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import { invalid } from '@/lib/base/errors'
import { DAY, earliest, later, latest } from '@/lib/base/time'
import type { SchedulePeriod, Tx } from '@/lib/db/client'
import { type DaysOff, isDayOff, loadDaysOff } from '@/lib/subjects/schedules/days-off'
import { findSchedule } from '@/lib/subjects/schedules/find'
import { selectStretches } from '@/lib/subjects/schedules/forecast-sql'
import { unlessUnreadable } from '@/lib/subjects/schedules/readable'
import { loadDaysOffForSlots, type Rhythm, slotsFor } from '@/lib/subjects/schedules/slots'
import { chooseSchedules } from '@/lib/workflows/history/chosen-schedules'
import { MAX_BACKFILL_DAYS, MAX_BACKFILL_JOBS, type PickedSlot, type SlotRange } from './schemas'
import {
  type Search,
  type SlotRecord,
  type Span,
  selectFailedSlots,
  selectMissedStretchIds,
  selectRepeatedSlots,
  selectSlotsWithRuns,
} from './slot-sql'

/** One more than may run, which shows whether there are more. */
const WANTED = MAX_BACKFILL_JOBS + 1
/** Bounds on what is read to list the slots that have no row of their own. */
const MAX_STRETCHES = 2000
const MAX_REPEATED = 20_000
const MAX_PERIODS = 500
const MAX_WALKED = 50_000

function keyOf({ scheduleId, slot }: PickedSlot): string {
  return `${scheduleId} ${slot.getTime()}`
}

/** The oldest slots of a range, among the schedules that the actor may see. */
export async function findSlots(
  db: Tx,
  actor: Actor,
  range: SlotRange,
  now: Date,
): Promise<{ slots: PickedSlot[]; more: boolean }> {
  const { from, scheduleId, include } = range
  if (range.to < from) throw invalid('to', 'recovery.errors.backwards')
  const span = { from, to: earliest(range.to, now) }
  if (later(from, MAX_BACKFILL_DAYS * DAY) < span.to) {
    throw invalid('from', 'recovery.errors.longRange', { days: MAX_BACKFILL_DAYS })
  }
  if (scheduleId) await findSchedule(db, actor, scheduleId)
  else if (include === 'all') throw invalid('scheduleId', 'recovery.errors.allOfOne')

  const search = {
    ...span,
    workspaceId: actor.workspaceId,
    scheduleId,
    chosen: await chooseSchedules(db, actor, range),
  }
  const found =
    scheduleId && include === 'all'
      ? [...(await selectSlotsWithRuns(db, scheduleId, span, WANTED)), ...(await timedSlots(db, scheduleId, span))]
      : [...(await selectFailedSlots(db, search, WANTED)), ...(await missedInStretches(db, search))]
  const slots = sortBy(uniqBy(found, keyOf), ['slot', 'scheduleId'])
  return { slots: slots.slice(0, MAX_BACKFILL_JOBS), more: slots.length > MAX_BACKFILL_JOBS }
}

/** A timing that cannot be read has none. */
function slotsIn(rhythm: Rhythm, daysOff: DaysOff, { from, to }: Span, limit: number): Date[] {
  const list = (): Date[] => slotsFor(rhythm, daysOff).between(later(from, -1), to, limit)
  return from <= to ? unlessUnreadable({ calendarIds: [], ...rhythm }, from, list, []) : []
}

async function missedInStretches(db: Tx, search: Search): Promise<PickedSlot[]> {
  const stretches = await selectStretches(db, await selectMissedStretchIds(db, search, MAX_STRETCHES))
  if (stretches.length === 0) return []
  const daysOff = await loadDaysOffForSlots(db, stretches)
  const scheduleIds = stretches.map(({ scheduleId }) => scheduleId)
  const repeated = await selectRepeatedSlots(db, scheduleIds, search, MAX_REPEATED)
  const bySchedule = groupBy(repeated, ({ scheduleId }) => scheduleId)
  const done = new Set(repeated.map(keyOf))
  // What has been made good is known only up to the last slot that was read.
  let horizon = repeated[MAX_REPEATED - 1]?.slot ?? search.to
  let oldest: PickedSlot[] = []
  for (const stretch of stretches) {
    const { scheduleId, scheduledFor, missedThrough } = stretch
    const span = { from: latest(scheduledFor, search.from), to: earliest(missedThrough, horizon) }
    const slots = slotsIn(stretch, daysOff, span, WANTED + (bySchedule[scheduleId]?.length ?? 0))
    const left = slots.map((slot) => ({ scheduleId, slot })).filter((each) => !done.has(keyOf(each)))
    if (left.length > 0) oldest = sortBy([...oldest, ...left], ['slot']).slice(0, WANTED)
    // Once there are enough, only older slots matter.
    horizon = oldest[WANTED - 1] ? later(oldest[WANTED - 1]?.slot ?? horizon, -1) : horizon
  }
  return oldest
}

/** The timings that a schedule had in a span, each with its part of it. Its first also covers the time before. */
async function periodsIn(db: Tx, scheduleId: string, { from, to }: Span): Promise<(SchedulePeriod & Span)[]> {
  const before = await db.schedulePeriod.findFirst({
    where: { scheduleId, since: { lt: from } },
    orderBy: { number: 'desc' },
  })
  const periods = await db.schedulePeriod.findMany({
    where: { scheduleId, number: { gte: before?.number ?? 0 } },
    orderBy: { number: 'asc' },
    take: MAX_PERIODS + 1,
  })
  return periods.slice(0, MAX_PERIODS).map((period, index) => ({
    ...period,
    from: index === 0 ? from : later(period.since, 1),
    to: earliest(periods[index + 1]?.since ?? to, to),
  }))
}

/** The oldest slots that a schedule's timing gave in a span, pauses included and days off left out. */
async function timedSlots(db: Tx, scheduleId: string, span: Span): Promise<PickedSlot[]> {
  const periods = await periodsIn(db, scheduleId, span)
  const daysOff = await loadDaysOff(db, periods)
  const slots: Date[] = []
  for (const period of periods) {
    if (slots.length >= WANTED) break
    const walked = slotsIn(period, daysOff, period, period.calendarIds.length > 0 ? MAX_WALKED : WANTED)
    for (const slot of walked) {
      if (slots.length < WANTED && !isDayOff(daysOff, period, slot)) slots.push(slot)
    }
  }
  return slots.map((slot) => ({ scheduleId, slot }))
}

/** Refuses an instant that is still ahead, or that has no run and was no slot of its schedule. */
export async function requirePastSlots(db: Tx, records: SlotRecord[], now: Date): Promise<void> {
  const refuse = ({ slot }: SlotRecord): Error =>
    invalid('slots', 'recovery.errors.noSlot', { slot: slot.toISOString() })
  const ahead = records.find(({ slot }) => slot > now)
  if (ahead) throw refuse(ahead)
  const unrecorded = records.filter(({ runId }) => runId === null)
  for (const [scheduleId, own] of Object.entries(groupBy(unrecorded, (record) => record.scheduleId))) {
    const instants = own.map(({ slot }) => slot)
    const periods = await periodsIn(db, scheduleId, { from: instants.reduce(earliest), to: instants.reduce(latest) })
    const daysOff = await loadDaysOffForSlots(db, periods)
    const stray = own.find(({ slot }) => {
      const period = periods.find(({ from, to }) => from <= slot && slot <= to)
      return !period || slotsIn(period, daysOff, { from: slot, to: slot }, 1).length === 0
    })
    if (stray) throw refuse(stray)
  }
}
