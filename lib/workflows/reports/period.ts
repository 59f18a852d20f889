import { attempt } from 'es-toolkit'
import sortedIndex from 'es-toolkit/compat/sortedIndex'
import { LRUCache } from 'lru-cache'
import { DAY, HOUR, later, MINUTE } from '@/lib/base/time'
import { readZone } from '@/lib/cron/read-zone'
import { instantOf, localDay } from '@/lib/cron/zone'
import type { DaysOff } from '@/lib/subjects/schedules/days-off'
import { type Conditions, type Forecastable, type Hindrance, stretchesOf } from '@/lib/subjects/schedules/forecast'
import { type Rhythm, slotsFor } from '@/lib/subjects/schedules/slots'
import { dependsOnDaysOff, keyOf } from '@/lib/timing/timing'
import type { Timeline, TimelineLoadQuery } from './schemas'

/** A timeline's day or week: from one local midnight, up to but not including another. */
export interface Period {
  day: string
  from: Date
  to: Date
  cellMs: number
}

const SPANS = { day: { days: 1, cellMs: 15 * MINUTE }, week: { days: 7, cellMs: HOUR } }

/** A cache of slots, since an open timeline needs the same ones every few seconds. Its size is counted in slots. */
const knownSlots = new LRUCache<string, number[]>({ maxSize: 400_000, sizeCalculation: (slots) => slots.length + 20 })

export function periodOf(query: Pick<TimelineLoadQuery, 'span' | 'day' | 'timezone'>, now: Date): Period {
  const zone = readZone(query.timezone)
  const { days, cellMs } = SPANS[query.span]
  const asked = new Date(query.day ?? localDay(now, zone))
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
export function slotsIn({ from, to }: Period, rhythm: Rhythm, daysOff: DaysOff | undefined): number[] {
  const find = (): number[] =>
    attempt(() => slotsFor(rhythm, daysOff).between(later(from, -1), later(to, -1)).map(Number))[1] ?? []
  // A calendar may change at any time, so what depends on one is not kept.
  if ((rhythm.calendarIds?.length || rhythm.pinnedDays?.length) && dependsOnDaysOff(rhythm)) return find()
  const question = `${[from, to].map(Number)} ${keyOf(rhythm)}`
  const slots = knownSlots.get(question) ?? find()
  knownSlots.set(question, slots)
  return slots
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
