import { groupBy, range, sum, sumBy } from 'es-toolkit'
import type { Actor } from '@/lib/core/actor'
import type { Studio } from '@/lib/core/studio'
import { DAY, HOUR, MINUTE } from '@/lib/core/time'
import { readZone } from '@/lib/cron/read-zone'
import { offsetAt } from '@/lib/cron/zone'
import { type RunTally, tallyRuns } from '@/lib/db/sql/reports'
import type { RunFilter } from '@/lib/runs/schemas'
import { scanOf } from './scan'
import type { RunTotals } from './schemas'

/** Few enough that a slot never waits long for the embedded database's one connection. */
export const MAX_TOTALLED_RUNS = 5000

const MAX_STEPS = 60
const STEP_SIZES_MS = [
  ...[1, 5, 15, 30].map((minutes) => minutes * MINUTE),
  ...[1, 3, 6, 12].map((hours) => hours * HOUR),
  ...[1, 7, 28, 364].map((days) => days * DAY),
]
/** So that a single run is a bar in a chart, and not the whole of it. */
const MIN_STEPS = 24

export async function getRunTotals(
  { db, clock }: Studio,
  actor: Actor,
  { timezone, ...filter }: RunFilter & { timezone: string },
  limit = MAX_TOTALLED_RUNS,
): Promise<RunTotals> {
  const offsetMs = offsetAt(Number(filter.to ?? clock.now()), readZone(timezone))
  const steps = { sizesMs: STEP_SIZES_MS, count: MAX_STEPS, offsetMs }
  const rows = await tallyRuns(db, await scanOf(db, actor, filter, limit), steps)
  const { scanned, oldestAt, stepMs } = rows[0] as RunTally
  const tallies = rows.filter(({ step }) => step !== null)
  const succeeded = tallies.filter(({ state, durationMs }) => state === 'succeeded' && durationMs !== null)
  const durationMs = sumOf(succeeded, 'durationMs')
  const byStep = groupBy(tallies, ({ step }) => step as number)
  const numbers = Object.keys(byStep).map(Number)
  const last = Math.max(...numbers)
  return {
    runs: sumBy(tallies, ({ runs }) => runs),
    states: countStates(tallies),
    tokens: sumOf(tallies, 'tokens'),
    cost: sumOf(tallies, 'cost'),
    averageDurationMs: durationMs && Math.max(0, durationMs / sumBy(succeeded, ({ runs }) => runs)),
    capped: scanned > limit ? { since: oldestAt.toISOString(), limit } : null,
    stepMs,
    steps: (tallies.length > 0 ? range(Math.min(last - MIN_STEPS + 1, ...numbers), last + 1) : []).map((step) => ({
      at: new Date(step * stepMs - offsetMs).toISOString(),
      states: countStates(byStep[step] ?? []),
    })),
  }
}

function countStates(tallies: RunTally[]): RunTotals['states'] {
  const counts: RunTotals['states'] = {}
  for (const { state, runs } of tallies) counts[state] = (counts[state] ?? 0) + runs
  return counts
}

function sumOf(tallies: RunTally[], figure: 'tokens' | 'cost' | 'durationMs'): number | null {
  const reported = tallies.flatMap((tally) => tally[figure] ?? [])
  return reported.length > 0 ? sum(reported) : null
}
