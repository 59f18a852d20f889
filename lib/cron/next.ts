import { sumBy } from 'es-toolkit'
import { LRUCache } from 'lru-cache'
import { DAY } from '@/lib/base/time'
import { nextClockChange } from './clock-changes'
import { countWallTimes, type Pattern, patternOf, wallTimes } from './pattern'
import type { CronTiming } from './read'
import { offsetAt } from './zone'

/** A fifth Monday in February can be forty years away; what has not come in fifty never will. */
export const HORIZON = 50 * 366 * DAY

/** How far ahead to look for a clock change at a time, so that a near run costs no search through the years. */
const STRIDE = 40 * DAY

/** A cache of next runs, since schedules that share a timing come due together and all need the same one. */
const answers = new LRUCache<string, number>({ max: 20_000 })

/** Wall times from one clock change to the next, or the single run that ends a gap. */
type Leg = { fromWall: number; throughWall: number; offset: number } | { run: number }

/**
 * The one source of run times: those in (after, through], in order. It goes from one clock change to the next,
 * because wall time and real time keep step in between.
 */
function* legsOf(pattern: Pattern, timezone: string, after: number, through: number): Generator<Leg, undefined> {
  // Starting a day early finds a change whose repeated hour is still going on.
  let since = after - DAY
  let offset = offsetAt(since, timezone)
  let from = after + 1
  while (from <= through) {
    const reach = Math.min(through, Math.max(since, from) + STRIDE)
    const change = nextClockChange(since, reach, timezone)
    const end = change ? change.at - 1 : reach
    yield { fromWall: from + offset, throughWall: end + offset, offset }

    since = change?.at ?? reach
    from = Math.max(from, end + 1)
    if (!change) continue
    offset = change.to
    if (!pattern.fixedTime) continue
    // A fixed time that the clocks repeat runs only once. Fixed times that they skip share one run, as the gap ends.
    if (change.to < change.from) from = Math.max(from, change.at + change.from - change.to)
    else if (from === change.at && countWallTimes(pattern, from + change.from, from + change.to - 1) > 0)
      yield { run: from++ }
  }
}

export function* walkRuns(
  pattern: Pattern,
  timezone: string,
  after: number,
  through: number,
): Generator<number, undefined> {
  for (const leg of legsOf(pattern, timezone, after, through)) {
    if ('run' in leg) {
      yield leg.run
      continue
    }
    for (const wall of wallTimes(pattern, leg.fromWall, leg.throughWall)) yield wall - leg.offset
  }
}

/** How many runs there are in (after, through]. The cost grows with the days, not with the runs. */
export function countRuns(pattern: Pattern, timezone: string, after: number, through: number): number {
  const legs = [...legsOf(pattern, timezone, after, through)]
  return sumBy(legs, (leg) => ('run' in leg ? 1 : countWallTimes(pattern, leg.fromWall, leg.throughWall)))
}

/** The first run strictly after the instant, or null when there will never be one. */
export function nextRun(timing: CronTiming, after: Date): Date | null {
  const start = after.getTime()
  const question = `${start} ${timing.timezone} ${timing.cron}`
  const run =
    answers.get(question) ?? walkRuns(patternOf(timing.cron), timing.timezone, start, start + HORIZON).next().value
  if (run === undefined) return null
  answers.set(question, run)
  return new Date(run)
}
