import { MINUTE } from '@/lib/base/time'
import type { RunState } from '@/lib/subjects/runs/states'
import type { TestStudio } from '../studio'
import { FOLLOWING_AGENT } from './judge-followers'
import { FAILING_AGENT } from './judge-retries'
import { valuesDuring } from './spans'
import { type Attempt, type ModelJob, type ModelSchedule, periodOfSlot, type Terms, type World } from './world'

const NEVER = Number.POSITIVE_INFINITY

/** What Studio says of a run, beside what the agent saw of it. */
export interface SeenRun {
  id: string
  label: string
  schedule: ModelSchedule
  state: RunState
  reason: string | null
  open: boolean
  /** Null for a manual run. */
  slot: number | null
  lastSlot: number | null
  dueAt: number
  admittedAt: number
  finishedAt: number
  timeoutSeconds: number | null
  attempts: Attempt[]
  job?: ModelJob
}

export interface Facts {
  world: World
  runs: SeenRun[]
}

export async function readFacts(t: TestStudio, world: World): Promise<Facts> {
  const rows = await t.studio.db.run.findMany({
    where: { agent: { slug: { notIn: [FOLLOWING_AGENT, FAILING_AGENT] } } },
    orderBy: [{ dueAt: 'asc' }, { id: 'asc' }],
  })
  const runs = rows.map((row): SeenRun => {
    const { id, state, reason, open, timeoutSeconds } = row
    const index = world.schedules.findIndex((schedule) => schedule.id === row.scheduleId)
    const attempts = world.attempts.filter(({ jobId }) => jobId === id)
    const time = (instant: Date | null): string => instant?.toISOString().slice(11, 23) ?? 'never'
    const sent = attempts.map(({ at }) => time(new Date(at))).join(' ') || 'never'
    const course = `sent ${sent}, finished ${time(row.finishedAt)}`
    return {
      ...{ id, state, reason, open, timeoutSeconds, attempts },
      label: `schedule ${index} ${row.origin} due ${time(row.dueAt)} ${state} ${reason} (${course})`,
      schedule: world.schedules[index] as ModelSchedule,
      slot: row.scheduledFor?.getTime() ?? null,
      lastSlot: (row.missedThrough ?? row.scheduledFor)?.getTime() ?? null,
      dueAt: row.dueAt.getTime(),
      admittedAt: row.admittedAt?.getTime() ?? NEVER,
      finishedAt: row.finishedAt?.getTime() ?? NEVER,
      job: world.jobs.get(id),
    }
  })
  return { world, runs }
}

/** The terms under which a scheduled run's slot came. */
export function termsOf({ schedule, slot }: SeenRun): Terms | undefined {
  return slot === null ? undefined : periodOfSlot(schedule, slot)?.terms
}

export function gapMs({ everyMinutes }: Terms): number {
  return everyMinutes * MINUTE
}

export function limitsDuring({ schedule }: SeenRun, first: number, last: number): number[] {
  return valuesDuring(schedule.agent.limits, first, last).map(({ most }) => most)
}

/** The schedule's other scheduled runs that Studio may have taken for unfinished at some point of a stretch. */
export function unfinishedSiblings({ world, runs }: Facts, run: SeenRun, first: number, last: number): SeenRun[] {
  return runs.filter((other) => {
    if (other === run || other.schedule !== run.schedule || !other.slot || other.dueAt > last) return false
    const troubled = [run.schedule.agent.during.faulty, world.recovering].some((each) =>
      each.touches(other.dueAt, last),
    )
    // An agent that answers can be asked, so only the truth counts.
    if (other.job && !troubled) return other.job.endsAt >= first
    return other.finishedAt >= first || other.state === 'timed_out'
  })
}

/** Whether the run's agent may have had no room at some point of a stretch. */
export function mayHaveBeenFull({ runs }: Facts, run: SeenRun, first: number, last: number): boolean {
  const others = runs.filter(
    (other) =>
      other !== run &&
      other.schedule.agent === run.schedule.agent &&
      other.dueAt <= last &&
      (other.admittedAt <= last || other.finishedAt > other.dueAt) &&
      (other.finishedAt >= first || other.state === 'timed_out'),
  )
  return others.length >= Math.min(...limitsDuring(run, first, last))
}
