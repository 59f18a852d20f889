import { clamp, uniq } from 'es-toolkit'
import { DAY } from '@/lib/base/time'
import { intervalOf } from './interval'
import { midnightOf, type Pace, paceOfDays, type Series, shortestGap } from './series'
import { instantAt, isNearClockChange, shiftBetween, wallOf } from './wall-clock'
import type { WorkingDays } from './working-days'

const WEEK = 7 * DAY
/** The pace of moved elapsed time is measured over about this many intervals. */
const SAMPLED_INTERVALS = 100

/** `working` is given when slots are moved. */
export function intervalSeries(every: string, start: number, timezone: string, working: WorkingDays | null): Series {
  const { ms, keepsWallTime } = intervalOf(every)
  if (keepsWallTime) return wholeDays(ms, start, timezone, working)
  return working ? movedElapsed(ms, start, timezone, working) : elapsed(ms, start)
}

function steadyPace(ms: number): Pace {
  return { average: DAY / ms, most: Math.ceil(DAY / ms), shortestGapMs: ms }
}

/** Each instant is a multiple of the interval after the start, so nothing drifts. */
function elapsed(ms: number, start: number): Series {
  const reached = (instant: number): number => Math.max(0, Math.floor((instant - start) / ms) + 1)
  return {
    *walk(after, through) {
      for (let slot = start + reached(after) * ms; slot <= through; slot += ms) yield slot
    },
    count: (after, through) => Math.max(0, reached(through) - reached(after)),
    pace: () => steadyPace(ms),
  }
}

function wholeDays(ms: number, start: number, timezone: string, working: WorkingDays | null): Series {
  const wall = wallOf(start, timezone)
  const firstDay = midnightOf(wall)
  const time = wall - firstDay
  const isCounted = (day: number): boolean => day >= firstDay && (day - firstDay) % ms === 0
  const isDue = working ? (day: number): boolean => working.sourcesOf(day).some(isCounted) : isCounted
  return {
    *walk(after, through) {
      let last = after
      // No zone is a whole day from UTC, so these days hold every instant that is asked for.
      for (let day = midnightOf(after) - DAY; day <= through + DAY; day += DAY) {
        if (!isDue(day)) continue
        // The start may be in the second copy of a repeated hour.
        const slot = day === firstDay ? start : instantAt(day + time, timezone)
        if (slot <= last || slot > through) continue
        last = slot
        yield slot
      }
    },
    pace: (now) => (working ? paceOfDays([time], isDue, Math.max(now, wall)) : steadyPace(ms)),
  }
}

/** Elapsed time has other times on each day, so every slot is moved by itself, and keeps its time of day. */
function movedElapsed(ms: number, start: number, timezone: string, working: WorkingDays): Series {
  const unmoved = elapsed(ms, start)

  function slotsOn(day: number): number[] {
    const slots = working.sourcesOf(day).flatMap((source) => {
      const own = [...unmoved.walk(instantAt(source, timezone) - 1, instantAt(source + DAY, timezone) - 1)]
      return own.length > 0 ? own.map(shiftBetween(source, day, timezone)) : []
    })
    return uniq(slots).sort((one, other) => one - other)
  }

  /** The engine asks this at every slot, so it lists the whole day only where a clock change can reorder it. */
  function firstOn(day: number, after: number): number | undefined {
    const sources = working.sourcesOf(day)
    if (sources.some((source) => isNearClockChange(source, timezone))) return slotsOn(day).find((slot) => slot > after)
    const firsts = sources.flatMap((source) => {
      const begins = instantAt(source, timezone)
      const shift = instantAt(day, timezone) - begins
      const [first] = unmoved.walk(Math.max(begins - 1, after - shift), begins + DAY - 1)
      return first === undefined ? [] : first + shift
    })
    return firsts.length > 0 ? Math.min(...firsts) : undefined
  }

  return {
    next(after) {
      for (let day = midnightOf(wallOf(after, timezone)); ; day += DAY) {
        const slot = firstOn(day, after)
        if (slot !== undefined) return slot
      }
    },
    *walk(after, through) {
      let last = after
      for (let day = midnightOf(wallOf(after, timezone)); day <= through + DAY; day += DAY) {
        for (const slot of slotsOn(day)) {
          if (slot <= last || slot > through) continue
          last = slot
          yield slot
        }
      }
    },
    pace(now) {
      const first = midnightOf(wallOf(Math.max(now, start), timezone)) + DAY
      const length = 7 * clamp(Math.ceil((SAMPLED_INTERVALS * ms) / WEEK), 1, 53)
      const days = Array.from({ length }, (_, index) => slotsOn(first + index * DAY))
      const slots = days.flat()
      const most = Math.max(...days.map((each) => each.length))
      return { average: slots.length / length, most, shortestGapMs: shortestGap(slots) }
    },
  }
}
