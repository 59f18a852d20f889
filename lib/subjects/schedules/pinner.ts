import { attempt, isEqual, memoize, pick, xor } from 'es-toolkit'
import type { Tx } from '@/lib/db/client'
import { dependsOnDaysOff, TIMING_KINDS } from '@/lib/timing/timing'
import { type DaysOff, holdsDay, loadDaysOff } from './days-off'
import { pinsAfter } from './pinned-days'
import type { ScheduleRow } from './row'
import { RHYTHM_COLUMNS, type Rhythm } from './slots'

/** Gives a schedule's pins after a change to its days off. `calendarIds` are its new calendars, if it has changed them. */
export type Pinner = (rhythm: Required<Rhythm>, createdAt: Date, calendarIds?: string[]) => string[]

export function createPinner(was: DaysOff, is: DaysOff, now: Date): Pinner {
  const byText = { getCacheKey: (question: unknown) => JSON.stringify(question) }
  const daysIn = (daysOff: DaysOff, ids: string[]): string[] =>
    ids.flatMap((id) => [...(daysOff.get(id)?.keys() ?? [])])
  const changedDays = memoize(
    ([before, after]: [string[], string[]]) => xor(daysIn(was, before), daysIn(is, after)).sort(),
    byText,
  )
  const pinsOf = memoize(([rhythm, createdAt, calendarIds]: Required<Parameters<Pinner>>): string[] => {
    const change = {
      days: changedDays([rhythm.calendarIds, calendarIds]),
      was: (day: string) => holdsDay(was, rhythm.calendarIds, day),
      is: (day: string) => holdsDay(is, calendarIds, day),
    }
    // A timing that cannot be read has no slots to keep in place.
    const [, pins] = attempt(() => pinsAfter(rhythm, change, createdAt, now))
    return pins ?? rhythm.pinnedDays
  }, byText)
  return (rhythm, createdAt, calendarIds = rhythm.calendarIds) =>
    pinsOf([pick(rhythm, RHYTHM_COLUMNS), createdAt, calendarIds])
}

/**
 * The new pins of the schedules whose edits choose other calendars, by id. An edit that also replaces the timing gets
 * none, since its slots are new ones.
 */
export async function pinsAfterEdits(
  tx: Tx,
  edits: { schedule: ScheduleRow; terms: Partial<Rhythm> }[],
  now: Date,
): Promise<Map<string, string[]>> {
  const moving = edits.filter(({ schedule, terms }) => {
    const changes = (field: keyof Rhythm): boolean =>
      terms[field] !== undefined && !isEqual(terms[field], schedule[field])
    return dependsOnDaysOff(schedule) && changes('calendarIds') && !TIMING_KINDS.some(changes)
  })
  const daysOff = await loadDaysOff(
    tx,
    moving.flatMap(({ schedule, terms }) => [schedule, terms]),
  )
  const pin = createPinner(daysOff, daysOff, now)
  return new Map(
    moving.map(({ schedule, terms }) => [schedule.id, pin(schedule, schedule.createdAt, terms.calendarIds)]),
  )
}
