import { isEqual, range, union } from 'es-toolkit'
import { DAY } from '@/lib/base/time'
import { type Moves, movesIn, replaceMoves } from '@/lib/timing/pinned-moves'
import { midnightOf } from '@/lib/timing/series'
import { instantAt, wallOf } from '@/lib/timing/wall-clock'
import { type WorkingDays, workingDays } from '@/lib/timing/working-days'
import type { DaysOff } from './days-off'
import { daysOffOf, type Rhythm, slotsFor } from './slots'

export interface RhythmEdit {
  was: Required<Rhythm>
  /** With the pins that its new calendars need. */
  is: Required<Rhythm>
  /** The rhythms that the schedule has lately had, oldest first, each with its beginning. */
  periods: (Rhythm & { since: Date })[]
}

/**
 * The pins after an edit. A day whose times stay the same keeps its place, if another would run a slot that has been
 * due again, or move a coming one into the past.
 */
export function pinsKeepingMoves({ was, is, periods }: RhythmEdit, daysOff: DaysOff, now: Date): string[] {
  const today = midnightOf(wallOf(now.getTime(), was.timezone))
  const [oldRule, newRule] = [ruleOf(was, daysOff), ruleOf(is, daysOff)]
  const placed = movesIn(was.pinnedDays)
  const kept: Moves = new Map()
  const began = periods[0]?.since.getTime() ?? 0

  /** How many slots the old timing has had on a day, if it is given these moves. */
  function dueOn(day: number, moves: Moves): number {
    const rhythm = { ...was, pinnedDays: replaceMoves(was.pinnedDays, moves) }
    return countOn(day, rhythm, daysOff, began, now.getTime())
  }

  /** A timing that was set after its time had passed has not run. */
  function hasBeenDue(day: number): boolean {
    return periods.some((period, index) => {
      const end = periods[index + 1]?.since ?? now
      const target = movesIn(period.pinnedDays).get(day) ?? ruleOf(period, daysOff).targetOf(day)
      return countOn(target, period, daysOff, period.since.getTime(), end.getTime()) > 0
    })
  }

  const near = daysAround(today, [was, is], daysOff)
  for (const day of union(near, [...placed.keys()])) {
    const [from, to] = [placed.get(day) ?? oldRule.targetOf(day), newRule.targetOf(day)]
    const isOver = !near.includes(day) && Math.max(from, to) < today
    if (from === to || isOver) continue
    if (!isEqual(timesOn(day, was, daysOff), timesOn(day, is, daysOff))) continue
    const moved = new Map(placed).set(day, to)
    const repeats = dueOn(from, placed) > dueOn(from, moved) && hasBeenDue(day)
    if (repeats || dueOn(to, moved) > dueOn(to, placed)) kept.set(day, from)
    else placed.set(day, to)
  }
  return replaceMoves(is.pinnedDays, kept)
}

function ruleOf(rhythm: Rhythm, daysOff: DaysOff, onDayOff = rhythm.onDayOff): WorkingDays {
  return workingDays(onDayOff, daysOffOf(rhythm, daysOff))
}

/** The days whose slots a rule could move to either side of the present. */
function daysAround(today: number, rhythms: Rhythm[], daysOff: DaysOff): number[] {
  const first = Math.min(...rhythms.map((rhythm) => ruleOf(rhythm, daysOff, 'before').targetOf(today - DAY)))
  const last = Math.max(...rhythms.map((rhythm) => ruleOf(rhythm, daysOff, 'after').targetOf(today + DAY)))
  return range(first, last + DAY, DAY)
}

/** The instants that belong to a day, as (after, through]. */
function spanOf(day: number, timezone: string): [number, number] {
  return [instantAt(day, timezone) - 1, instantAt(day + DAY, timezone) - 1]
}

/** A day's slots before any is moved. Only an interval's start counts, since the others go by where a slot lands. */
function timesOn(day: number, rhythm: Required<Rhythm>, daysOff: DaysOff): Date[] {
  const [after, through] = spanOf(day, rhythm.timezone)
  const pinnedDays = replaceMoves(rhythm.pinnedDays, new Map())
  const startsAt = rhythm.every ? rhythm.startsAt : null
  const unmoved: Rhythm = { ...rhythm, onDayOff: 'skip', pinnedDays, startsAt, endsAt: null }
  return slotsFor(unmoved, daysOff).between(new Date(after), new Date(through))
}

function countOn(day: number, rhythm: Rhythm, daysOff: DaysOff, since: number, until: number): number {
  const [after, through] = spanOf(day, rhythm.timezone)
  const [first, last] = [Math.max(after, since), Math.min(through, until)]
  return first < last ? slotsFor(rhythm, daysOff).count(new Date(first), new Date(last)) : 0
}
