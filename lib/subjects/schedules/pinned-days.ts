import { DAY, HOUR } from '@/lib/base/time'
import { slotsOf } from '@/lib/timing/slots'
import { countsWorkingDays, type Timing } from '@/lib/timing/timing'
import { type IsDayOff, workingDays } from '@/lib/timing/working-days'

// A change to a calendar must not move a slot that has been due, which would run it twice, nor move one into the past,
// which would lose it. So a day that changes too late for a schedule is pinned: it goes on placing that schedule's
// slots as it did. Pins are stored as `2027-03-05 off` or `2027-03-05 working`.

/** Shorter than any move, so a slot that moves leaves its step. */
const STEP_MS = 12 * HOUR

export interface DaysChange {
  /** The days that were added to a calendar or removed from it, in order. */
  days: string[]
  was: IsDayOff
  is: IsDayOff
}

function pinOf(day: string, isOff: boolean): string {
  return `${day} ${isOff ? 'off' : 'working'}`
}

/** Whether a day was given back too late, so that its slots stay moved. */
export function isPinnedOff(pinnedDays: string[], day: string): boolean {
  return pinnedDays.includes(pinOf(day, true))
}

export function withPins(isDayOff: IsDayOff | undefined, pinnedDays: string[] | undefined): IsDayOff | undefined {
  if (!pinnedDays?.length) return isDayOff
  const pins = new Set(pinnedDays)
  return (day) => pins.has(pinOf(day, true)) || (!pins.has(pinOf(day, false)) && Boolean(isDayOff?.(day)))
}

/** The pins that keep every slot in (since, now] where it is, and bring no other there. */
export function pinsAfter(
  timing: Timing & { pinnedDays: string[] },
  { days, was, is }: DaysChange,
  since: Date,
  now: Date,
): string[] {
  const pins = new Set(timing.pinnedDays)
  const placed = withPins(was, timing.pinnedDays) ?? was
  const taken = new Map<string, boolean>()
  const before: IsDayOff = (day) => taken.get(day) ?? placed(day)
  for (const day of days) {
    const after: IsDayOff = (each) => (each === day ? is(day) : before(each))
    pins.delete(pinOf(day, before(day)))
    if (before(day) === is(day)) continue
    const [first, last] = reachOf(day, timing, before)
    const span = [Math.max(first, since.getTime()), Math.min(last, now.getTime())] as const
    if (differIn(span, timing, before, after)) pins.add(pinOf(day, before(day)))
    else taken.set(day, is(day))
  }
  return [...pins].sort()
}

/** The instants, in any zone, between which a day can affect slots. */
function reachOf(day: string, timing: Timing, isDayOff: IsDayOff): [number, number] {
  const date = new Date(day)
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()]
  const [first, last] = countsWorkingDays(timing)
    ? [Date.UTC(year, month, 1), Date.UTC(year, month + 1, 0)]
    : [date.getTime(), date.getTime()]
  return [
    workingDays('before', isDayOff).targetOf(first - DAY) - DAY,
    workingDays('after', isDayOff).targetOf(last + DAY) + 2 * DAY,
  ]
}

function differIn([first, last]: readonly [number, number], timing: Timing, one: IsDayOff, other: IsDayOff): boolean {
  if (first >= last) return false
  const [some, others] = [slotsOf(timing, one), slotsOf(timing, other)]
  for (let from = first; from < last; from += STEP_MS) {
    const step = [new Date(from), new Date(Math.min(from + STEP_MS, last))] as const
    if (some.count(...step) !== others.count(...step)) return true
  }
  return false
}
