import { attempt, groupBy, isEqual, isUndefined, memoize, omitBy, pick, xor } from 'es-toolkit'
import type { Tx } from '@/lib/db/client'
import { dependsOnDaysOff, TIMING_KINDS } from '@/lib/timing/timing'
import { type DaysOff, holdsDay, loadDaysOff } from './days-off'
import { selectLatestRhythms } from './forecast-sql'
import { pinsKeepingMoves } from './kept-moves'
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

/** The new pins of the schedules whose edits may move a slot, by id. */
export async function pinsAfterEdits(
  tx: Tx,
  edits: { schedule: ScheduleRow; terms: Partial<Rhythm> }[],
  now: Date,
): Promise<Map<string, string[]>> {
  const moving = edits.flatMap(({ schedule: was, terms }) => {
    const is = { ...was, ...omitBy(pick(terms, RHYTHM_COLUMNS), isUndefined) }
    const changes = (field: keyof Rhythm): boolean => !isEqual(was[field], is[field])
    const isPlaced = was.pinnedDays.length > 0 || [was, is].some(dependsOnDaysOff)
    // A new timing has no use for the days off of the old one.
    const keepsDays = dependsOnDaysOff(was) && changes('calendarIds') && !TIMING_KINDS.some(changes)
    return isPlaced && RHYTHM_COLUMNS.some(changes) ? { was, is, keepsDays } : []
  })
  if (moving.length === 0) return new Map()
  const latest = await selectLatestRhythms(
    tx,
    moving.map(({ was }) => was.id),
  )
  const periods = groupBy(latest, ({ scheduleId }) => scheduleId)
  const daysOff = await loadDaysOff(tx, [...latest, ...moving.flatMap(({ was, is }) => [was, is])])
  const pin = createPinner(daysOff, daysOff, now)
  return new Map(
    moving.map(({ was, is, keepsDays }) => {
      const pinnedDays = keepsDays ? pin(was, was.createdAt, is.calendarIds) : was.pinnedDays
      const edit = { was, is: { ...is, pinnedDays }, periods: periods[was.id] ?? [] }
      return [was.id, attempt(() => pinsKeepingMoves(edit, daysOff, now))[1] ?? pinnedDays]
    }),
  )
}
