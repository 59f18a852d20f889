import { setImmediate as letOthersRun } from 'node:timers/promises'
import { chunk, maxBy, median, range, sum } from 'es-toolkit'
import { z } from 'zod'
import { isoSchema } from '@/lib/core/schemas'
import type { Studio } from '@/lib/core/studio'
import { DAY, HOUR, later, MINUTE } from '@/lib/core/time'
import { firesOn, patternOf } from '@/lib/cron/pattern'
import { offsetAt } from '@/lib/cron/zone'
import type { Agent, Schedule } from '@/lib/db/client'
import { effectiveLimits } from './limits'

/** A week holds every weekday once, so it shows the day on which most schedules meet. */
export const SIZED_DAYS = 7

const MINUTES_A_DAY = DAY / MINUTE
const MEDIAN_RUNS = 50
const MEDIAN_AGE = 60 * DAY
const TIMINGS_A_TURN = 100

export const sizingSchema = z.object({
  day: z.iso.date().describe("The costliest UTC day of the schedule's first week, which the figures below are for"),
  runs: z.int(),
  medianTokens: z.number().nullable().describe("Of the agent's recent runs; null when none reported any"),
  tokensPerRun: z.number().nullable().describe("The owner's estimate, or else the median"),
  otherRuns: z.int().describe("Of the agent's other active schedules"),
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
  /** A UTC midnight, and the slots of the `SIZED_DAYS` from then on. */
  from: Date
  slots: Date[]
}

type Load = Pick<Schedule, 'cron' | 'timezone' | 'startsAt' | 'endsAt'>

/** What a schedule would add to its agent's day. It is a forecast: the other schedules' days off are not taken out. */
export async function sizeSchedule(studio: Studio, agent: Agent, candidate: Candidate): Promise<Sizing> {
  const { from, slots } = candidate
  const enforced = agent.kind === 'builtin' || agent.reportsUsage
  const medianTokens = enforced ? await recentMedian(studio, agent) : null
  const tokensPerRun = candidate.estimatedTokens ?? medianTokens
  const others = await otherLoad(studio, agent, candidate, medianTokens ?? tokensPerRun ?? 0)
  const runs = emptyWeek()
  for (const slot of slots) add(runs, (slot.getTime() - from.getTime()) / MINUTE, 1)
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
    by: ['cron', 'timezone', 'startsAt', 'endsAt'],
    where: { agentId: agent.id, state: 'active', deletedAt: null, ...(id && { id: { not: id } }) },
    _count: { _all: true, estimatedTokens: true },
    _sum: { estimatedTokens: true },
  })
  const load = { runs: emptyWeek(), tokens: emptyWeek() }
  for (const turn of chunk(timings, TIMINGS_A_TURN)) {
    for (const { _count: count, _sum: estimates, ...timing } of turn) {
      const tokens = (estimates.estimatedTokens ?? 0) + (count._all - count.estimatedTokens) * usualTokens
      for (const minute of dueMinutes(timing, from.getTime())) {
        add(load.runs, minute, count._all)
        add(load.tokens, minute, tokens)
      }
    }
    // The engine shares this thread, and a slot may be due.
    await letOthersRun()
  }
  return load
}

/** Holds the zone's offset still for the week, which is near enough here and far cheaper than walking every slot. */
function dueMinutes({ cron, timezone, startsAt, endsAt }: Load, from: number): number[] {
  const pattern = patternOf(cron)
  const offset = offsetAt(from, timezone)
  const first = Math.max(from, startsAt?.getTime() ?? from)
  const last = Math.min(from + SIZED_DAYS * DAY - 1, endsAt?.getTime() ?? Number.POSITIVE_INFINITY)
  const minutes: number[] = []
  for (const midnight of range(from - DAY, from + (SIZED_DAYS + 1) * DAY, DAY)) {
    if (!firesOn(pattern, midnight)) continue
    for (const hour of pattern.hour.values) {
      for (const minute of pattern.minute.values) {
        const instant = midnight + hour * HOUR + minute * MINUTE - offset
        if (instant >= first && instant <= last) minutes.push((instant - from) / MINUTE)
      }
    }
  }
  return minutes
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
