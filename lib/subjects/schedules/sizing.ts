import { setImmediate as letOthersRun } from 'node:timers/promises'
import { attempt, chunk, maxBy, median, range, sum } from 'es-toolkit'
import { z } from 'zod'
import { isoSchema } from '@/lib/base/schemas'
import { DAY, later, MINUTE } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Agent } from '@/lib/db/client'
import { effectiveLimits } from '@/lib/subjects/agents/limits'
import { type DaysOff, loadDaysOff } from './days-off'
import { type Forecastable, stretchesOf } from './forecast'
import { RHYTHM_COLUMNS, slotsFor } from './slots'
import { loadChainHeads } from './upstream-sql'

/** A week holds every weekday once, so it shows the day on which most schedules meet. */
const SIZED_DAYS = 7

const MINUTES_A_DAY = DAY / MINUTE
const MEDIAN_RUNS = 50
const MEDIAN_AGE = 60 * DAY
const TIMINGS_PER_BATCH = 25

export const sizingSchema = z.object({
  day: z.iso.date().describe("The costliest UTC day of the schedule's first week, which the figures below are for"),
  runs: z.int(),
  medianTokens: z.number().nullable().describe("Of the agent's recent runs; null when none reported any"),
  tokensPerRun: z.number().nullable().describe("The owner's estimate, or else the median"),
  otherRuns: z.int().describe("Of the agent's other schedules"),
  otherTokens: z.number(),
  totalTokens: z.number().nullable(),
  budget: z.int(),
  runsOutAt: isoSchema.nullable().describe('About when the budget would be spent, if the total exceeds it'),
  enforced: z.boolean().describe('False for a remote agent that has never reported tokens'),
})

export type Sizing = z.output<typeof sizingSchema>

export interface Candidate {
  /** The stored schedule that it would replace. */
  id?: string
  estimatedTokens?: number | null
  terms: Forecastable
  daysOff: DaysOff
  /** The UTC midnight at which its first week begins. */
  from: Date
}

/** What a schedule would add to its agent's day. */
export async function sizeSchedule(studio: Studio, agent: Agent, candidate: Candidate): Promise<Sizing> {
  const { from, terms, daysOff } = candidate
  const enforced = agent.kind === 'builtin' || agent.reportsUsage
  const medianTokens = enforced ? await recentMedian(studio, agent) : null
  const tokensPerRun = candidate.estimatedTokens ?? medianTokens
  const others = await otherLoad(studio, agent, candidate, medianTokens ?? tokensPerRun ?? 0)
  const runs = emptyWeek()
  for (const minute of dueMinutes(terms, daysOff, from)) add(runs, minute, 1)
  const tokens = others.tokens.map((spent, minute) => spent + (runs[minute] ?? 0) * (tokensPerRun ?? 0))

  const ownDays = range(SIZED_DAYS).filter((day) => sum(dayOf(runs, day)) > 0)
  // Runs break a tie, so that there is a busiest day even while no tokens are known.
  const day = maxBy(ownDays, (each) => sum(dayOf(tokens, each)) + sum(dayOf(runs, each))) ?? 0
  const midnight = later(from, day * DAY)
  const budget = effectiveLimits(agent, studio.settings).maxTokensPerDay
  const total = sum(dayOf(tokens, day))
  return {
    day: midnight.toISOString().slice(0, 10),
    runs: sum(dayOf(runs, day)),
    medianTokens,
    tokensPerRun,
    otherRuns: sum(dayOf(others.runs, day)),
    otherTokens: sum(dayOf(others.tokens, day)),
    totalTokens: tokensPerRun === null ? null : total,
    budget,
    runsOutAt:
      total > budget ? later(midnight, minuteReaching(budget, dayOf(tokens, day)) * MINUTE).toISOString() : null,
    enforced,
  }
}

async function recentMedian({ db, clock }: Studio, agent: Agent): Promise<number | null> {
  const runs = await db.run.findMany({
    where: { agentId: agent.id, dueAt: { gte: later(clock.now(), -MEDIAN_AGE) }, open: false, tokens: { gt: 0 } },
    orderBy: { dueAt: 'desc' },
    take: MEDIAN_RUNS,
    select: { tokens: true },
  })
  return runs.length > 0 ? Math.round(median(runs.map(({ tokens }) => tokens ?? 0))) : null
}

/** Runs and tokens of the agent's other schedules, for each minute of the week. */
async function otherLoad(
  { db }: Studio,
  agent: Agent,
  { id, from }: Candidate,
  usualTokens: number,
): Promise<{ runs: number[]; tokens: number[] }> {
  const timings = await db.schedule.groupBy({
    by: [...RHYTHM_COLUMNS, 'state', 'pausedUntil', 'withdrawnAt'],
    where: {
      agentId: agent.id,
      OR: [{ state: 'active' }, { pausedUntil: { not: null } }],
      ...(id && { id: { not: id } }),
    },
    _count: { _all: true, estimatedTokens: true },
    _sum: { estimatedTokens: true },
  })
  // A schedule that follows another runs about when the first of its chain does.
  const heads = await loadChainHeads(db, timings)
  const daysOff = await loadDaysOff(db, [...timings, ...heads.values()])
  const load = { runs: emptyWeek(), tokens: emptyWeek() }
  for (const batch of chunk(timings, TIMINGS_PER_BATCH)) {
    for (const { _count: count, _sum: estimates, ...timing } of batch) {
      const tokens = (estimates.estimatedTokens ?? 0) + (count._all - count.estimatedTokens) * usualTokens
      for (const minute of dueMinutes(heads.get(timing.after ?? '') ?? timing, daysOff, from)) {
        add(load.runs, minute, count._all)
        add(load.tokens, minute, tokens)
      }
    }
    // Pages and API requests share this thread, so they get to run between batches.
    await letOthersRun()
  }
  return load
}

/** The minutes of the week in which it will run. A timing that cannot be read has none. */
function dueMinutes(terms: Forecastable, daysOff: DaysOff, from: Date): number[] {
  const [, slots] = attempt(() =>
    stretchesOf(
      terms,
      { daysOff },
      slotsFor(terms, daysOff).next(later(from, -1)),
      later(from, SIZED_DAYS * DAY - 1),
    ).flatMap(({ reason, first, through }) =>
      reason ? [] : slotsFor(terms, daysOff).between(later(first, -1), through),
    ),
  )
  return (slots ?? []).map((slot) => Math.floor((slot.getTime() - from.getTime()) / MINUTE))
}

function emptyWeek(): number[] {
  return new Array<number>(SIZED_DAYS * MINUTES_A_DAY).fill(0)
}

function add(week: number[], minute: number, amount: number): void {
  week[minute] = (week[minute] ?? 0) + amount
}

function dayOf(week: number[], day: number): number[] {
  return week.slice(day * MINUTES_A_DAY, (day + 1) * MINUTES_A_DAY)
}

function minuteReaching(budget: number, tokens: number[]): number {
  let spent = 0
  return tokens.findIndex((amount) => {
    spent += amount
    return spent >= budget
  })
}
