import { attempt } from 'es-toolkit'
import sortedIndex from 'es-toolkit/compat/sortedIndex'
import { LRUCache } from 'lru-cache'
import { DAY, later } from '@/lib/base/time'
import { readZone } from '@/lib/cron/read-zone'
import { instantOf, localDay, offsetAt } from '@/lib/cron/zone'
import type { DaysOff } from '@/lib/subjects/schedules/days-off'
import { type Conditions, type Forecastable, type Hindrance, stretchesOf } from '@/lib/subjects/schedules/forecast'
import { type Rhythm, slotsFor } from '@/lib/subjects/schedules/slots'
import { dependsOnDaysOff, keyOf } from '@/lib/timing/timing'
import type { Timeline, TimelineLoadQuery } from './timeline-schemas'
import { SPANS } from './timeline-spans'

/** What a timeline shows: from one instant, up to but not including another. */
export interface Period {
  day: string
  from: Date
  to: Date
  cellMs: number
}

/** A cache of slots, since an open timeline needs the same ones every few seconds. Its size is counted in slots. */
const knownSlots = new LRUCache<string, number[]>({ maxSize: 600_000, sizeCalculation: (slots) => slots.length + 20 })

export function periodOf(query: Pick<TimelineLoadQuery, 'span' | 'day' | 'at' | 'timezone'>, now: Date): Period {
  const zone = readZone(query.timezone)
  const { lengthMs, cellMs, stepMs } = SPANS[query.span]
  const dayStart = query.day ? instantOf(`${query.day}T00:00`, zone) : undefined
  if (lengthMs < DAY) {
    const wanted = Number(query.at || !dayStart ? later(query.at ?? now, -lengthMs / 2) : dayStart)
    const offset = offsetAt(wanted, zone)
    const from = new Date(Math.round((wanted + offset) / stepMs) * stepMs - offset)
    return { day: localDay(from, zone), from, to: later(from, lengthMs), cellMs }
  }
  const days = lengthMs / DAY
  const asked = new Date(localDay(query.at ?? dayStart ?? now, zone))
  const first = later(asked, -((asked.getUTCDay() + 6) % days) * DAY)
  const midnight = (date: Date): Date => instantOf(`${localDay(date, 'UTC')}T00:00`, zone)
  return { day: localDay(first, 'UTC'), from: midnight(first), to: midnight(later(first, days * DAY)), cellMs }
}

export function viewPeriod({ from, to, ...period }: Period): Pick<Timeline, keyof Period> {
  return { ...period, from: from.toISOString(), to: to.toISOString() }
}

export function cellOf({ from, cellMs }: Period, instant: number): number {
  return Math.floor((instant - from.getTime()) / cellMs)
}

/** In milliseconds. A timing that cannot be read has none; the planner pauses its schedule and tells the owners. */
export function slotsIn(period: Period, rhythm: Rhythm, daysOff: DaysOff | undefined): number[] {
  return slotsByCron(period, rhythm, daysOff)(rhythm.cron ?? null)
}

/** Returns `slotsIn` for rhythms that differ only in their cron expression. */
export function slotsByCron(
  { from, to }: Period,
  shared: Rhythm,
  daysOff: DaysOff | undefined,
): (cron: string | null) => number[] {
  const sharedKey = `${[from, to].map(Number)} ${keyOf({ ...shared, cron: null })}`
  const hasDays = Boolean(shared.calendarIds?.length || shared.pinnedDays?.length)
  const find = (cron: string | null): number[] =>
    attempt(() =>
      slotsFor({ ...shared, cron }, daysOff)
        .between(later(from, -1), later(to, -1))
        .map((slot) => slot.getTime()),
    )[1] ?? []
  return (cron) => {
    // A calendar may change at any time, so what depends on one is not kept.
    if (hasDays && dependsOnDaysOff({ cron, onDayOff: shared.onDayOff })) return find(cron)
    const question = `${sharedKey} ${cron}`
    const known = knownSlots.get(question)
    if (known) return known
    const slots = find(cron)
    knownSlots.set(question, slots)
    return slots
  }
}

/** Those of the slots, which must be in order, from one instant through another. */
export function slotsWithin(slots: number[], first: Date, through: Date): number[] {
  return slots.slice(sortedIndex(slots, Number(first)), sortedIndex(slots, Number(through) + 1))
}

/** Sorts slots, which must be in order, by what will become of them. */
export function byStretch(
  schedule: Forecastable,
  conditions: Conditions,
  slots: number[],
): { reason: Hindrance | null; slots: number[] }[] {
  const [start, end] = [slots[0], slots.at(-1)]
  if (start === undefined || end === undefined) return []
  return stretchesOf(schedule, conditions, new Date(start), new Date(end)).map(({ reason, first, through }) => ({
    reason,
    slots: slotsWithin(slots, first, through),
  }))
}
