import { attempt, clamp, groupBy, range, sumBy } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import { DAY, HOUR, MINUTE } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { readZone } from '@/lib/cron/read-zone'
import type { Tx } from '@/lib/db/client'
import type { RunFilter } from '@/lib/subjects/runs/schemas'
import type { DaysOff } from '@/lib/subjects/schedules/days-off'
import { loadDaysOffForSlots, slotsFor } from '@/lib/subjects/schedules/slots'
import { selectionOf } from '@/lib/workflows/history/filter'
import { searchRuns } from '@/lib/workflows/history/search/search'
import type { RunSelection } from '@/lib/workflows/history/selection-sql'
import type { Figure } from '@/lib/workflows/history/tally-sql'
import {
  type CrossingStretch,
  countMissionsRead,
  grainsOf,
  inOneSnapshot,
  type Span,
  type StepFigures,
  selectCrossingStretches,
  selectExtent,
  selectStepFigures,
} from '@/lib/workflows/history/totals-sql'
import type { RunTotals } from './schemas'
import { piecesBetween, type Steps, stepsOver } from './steps'

const ALL_TIME: Span = { from: 0, to: Date.UTC(9999, 0) }
/** Under this, whole days are too rough a measure of when the runs begin and end. */
const FEW_DAYS = 4 * DAY
/** Steps shorter than any tally are counted run by run, so they are offered only for this many. */
const MAX_RUNS_READ = 5000
/** The hits of a search have no tallies, so each one that is counted has to be read. */
const MAX_HITS_COUNTED = 1000
/** Past this many hours, counted once for each mission, a chart takes whole UTC days, which have their own tallies. */
const MAX_MISSION_HOURS = 5000
/** So that a single run is a bar in a chart, and not the whole of it. */
const MIN_STEPS = 24

interface Extent extends Span {
  /** When the last run was due, or the start of the tally that holds it. */
  lastAt: number
  /** An upper bound on the number of runs in the period. */
  runs: number
}

const NO_EXTENT: Extent = { from: 0, to: 1, lastAt: 0, runs: 0 }

type Counted = Pick<StepFigures, 'step' | 'state' | 'runs'> & Partial<StepFigures>

export async function getRunTotals(
  studio: Studio,
  actor: Actor,
  { timezone, search, ...filter }: RunFilter & { timezone: string },
): Promise<RunTotals> {
  const zone = readZone(timezone)
  const selection = await selectionOf(studio, actor, filter)
  if (!search) return totalsOf(studio, selection, zone)
  const limit = MAX_HITS_COUNTED
  const { hits, indexing } = await searchRuns(studio, selection, { search, locale: actor.locale, limit: limit + 1 })
  const ids = hits.slice(0, limit).map(({ id }) => id)
  const since = hits.length > limit ? hits[limit - 1]?.dueAt.toISOString() : undefined
  return { ...(await totalsOf(studio, { ...selection, ids }, zone)), capped: since ? { since, limit } : null, indexing }
}

async function totalsOf(studio: Studio, selection: RunSelection, zone: string): Promise<RunTotals> {
  const period = {
    from: selection.from?.getTime() ?? ALL_TIME.from,
    to: selection.to ? selection.to.getTime() + 1 : ALL_TIME.to,
  }
  const missions = await countMissionsRead(studio.db, selection)
  const grainsMs = grainsOf(missions > 0 ? selection : { ...selection, member: null })
  const extent = await inOneSnapshot(studio.db, (tx) => extentOf(tx, selection, period))
  // A tally of the present hour or day reaches into the future, where there is nothing to draw.
  const to = clamp(studio.clock.now().getTime(), extent.lastAt + 1, extent.to)
  const inUtcDays = missions > 1 && (missions * (to - extent.from)) / HOUR > MAX_MISSION_HOURS
  const steps = inUtcDays
    ? stepsOver({ ...extent, to }, 'UTC', DAY)
    : stepsOver({ ...extent, to }, zone, extent.runs > MAX_RUNS_READ ? Math.min(...grainsMs) : MINUTE)
  if (extent.runs === 0) return summarise([], steps)
  // The first and last steps reach to the ends of the period, so the extent shapes the chart but hides no run.
  const bounds = [period.from, ...steps.numbers.slice(1).map(steps.startOf), period.to]
  const { figures, stretches } = await inOneSnapshot(studio.db, async (tx) => ({
    figures: await selectStepFigures(tx, selection, bounds, piecesBetween(bounds, grainsMs)),
    stretches: await selectCrossingStretches(tx, selection, bounds),
  }))
  const daysOff = await loadDaysOffForSlots(studio.db, stretches)
  return summarise([...figures, ...stretches.flatMap((stretch) => shareOut(stretch, daysOff, bounds))], steps)
}

/** Roughly when the selected runs were due: by whole days, and then by whole hours if that leaves few days. */
async function extentOf(tx: Tx, selection: RunSelection, period: Span): Promise<Extent> {
  if (period.from >= period.to) return NO_EXTENT
  const inPeriod = (instant: number): number => clamp(instant, period.from, period.to - 1)
  let extent: Extent = { ...NO_EXTENT, ...period }
  for (const grainMs of [DAY, HOUR]) {
    const { from, to } = extent
    // The hits of a search are read from the runs, which costs the same by hours as by days.
    if (grainMs !== (to - from > FEW_DAYS && !selection.ids ? DAY : HOUR)) continue
    const whole = { from: Math.floor(from / grainMs) * grainMs, to: Math.ceil(to / grainMs) * grainMs, grainMs }
    const { first, last, runs } = await selectExtent(tx, selection, whole)
    if (!first || !last) return NO_EXTENT
    const lastAt = last.getTime()
    extent = { from: inPeriod(first.getTime()), to: inPeriod(lastAt + grainMs - 1) + 1, lastAt: inPeriod(lastAt), runs }
  }
  return extent
}

/** Counts each slot of a stretch in the step where it fell, and leaves out those beyond the bounds. */
function shareOut(stretch: CrossingStretch, daysOff: DaysOff, bounds: number[]): Counted[] {
  const { state, scheduledFor, missedThrough, slotCount, rows } = stretch
  const shares: Counted[] = []
  let after = scheduledFor
  let shared = 0
  for (let step = stretch.step; shared < slotCount && step < bounds.length - 1; step++) {
    const through = new Date((bounds[step + 1] as number) - 1)
    const left = slotCount - shared
    const within = through < missedThrough ? attempt(() => slotsFor(stretch, daysOff).count(after, through))[1] : null
    const slots = Math.min(left, (within ?? left) + (step === stretch.step ? 1 : 0))
    if (step >= 0) shares.push({ step, state, runs: slots * rows })
    after = through
    shared += slots
  }
  return shares
}

function summarise(all: Counted[], { stepMs, numbers: [firstNumber = 0], startOf }: Steps): RunTotals {
  const counted = all.filter(({ runs }) => runs > 0)
  const total = (figure: Figure, among = counted): number => sumBy(among, (figures) => figures[figure] ?? 0)
  const succeeded = counted.filter(({ state }) => state === 'succeeded')
  const timed = total('timed', succeeded)
  const byStep = groupBy(counted, ({ step }) => step)
  const seen = Object.keys(byStep).map(Number)
  const last = Math.max(...seen)
  return {
    runs: total('runs'),
    states: countStates(counted),
    tokens: total('metered') > 0 ? total('tokens') : null,
    unmeteredRuns: total('started') - total('metered'),
    cost: total('priced') > 0 || total('cost') > 0 ? Number(total('cost').toPrecision(15)) : null,
    unpricedRuns: total('started') - total('priced'),
    averageDurationMs: timed > 0 ? total('durationMs', succeeded) / timed : null,
    capped: null,
    indexing: false,
    stepMs,
    steps: (seen.length > 0 ? range(Math.min(last - MIN_STEPS + 1, ...seen), last + 1) : []).map((step) => ({
      at: new Date(startOf(firstNumber + step)).toISOString(),
      states: countStates(byStep[step] ?? []),
    })),
  }
}

function countStates(counted: Counted[]): RunTotals['states'] {
  const counts: RunTotals['states'] = {}
  for (const { state, runs } of counted) counts[state] = (counts[state] ?? 0) + runs
  return counts
}
