import { groupBy, isPlainObject, sortBy } from 'es-toolkit'
import type { Schedule } from '@/lib/db/client'
import type { Pause } from '@/lib/subjects/schedules/store'
import { TIMING_KINDS } from '@/lib/timing/timing'
import { keptPauseOf, remainingPause } from './kept-pauses'
import type { Plan, SchedulePlan } from './plan'
import type { AgentPlan } from './plan-agent'

// A file knows a schedule by its name, so a renamed one leaves and another arrives. Its pause must go with it.

type Terms = Pick<Schedule, (typeof TIMING_KINDS)[number] | 'timezone'> & { input: unknown }
type Likeness = (agent: AgentPlan, terms: Terms) => unknown[] | null

const timingOf = (terms: Terms): unknown[] => [...TIMING_KINDS.map((kind) => terms[kind] ?? null), terms.timezone]
/** As when it is renamed itself, which renames the schedule that has no name of its own. */
const comesOrGoes = ({ stored, after }: AgentPlan): boolean => Boolean(stored?.declared) !== after.declared

/** What two schedules must share to be taken for one, surest first. */
const LIKENESSES: Likeness[] = [
  ({ slug }, terms) => [slug, timingOf(terms), terms.input],
  (agent, terms) => (comesOrGoes(agent) ? [timingOf(terms), terms.input] : null),
  ({ slug }, terms) => [slug, terms.input],
  ({ slug }, terms) => [slug, timingOf(terms)],
]

/** Gives each added schedule the pause of the removed one whose place it takes, unless it has kept one of its own. */
export function withPausesOfRenamed({ schedules, removed }: Plan, now: Date): SchedulePlan[] {
  if (!removed.some(({ schedule }) => schedule.pauseReason)) return schedules
  const formers = new Map<SchedulePlan, Schedule>()
  // Where several are alike, a pause is the last thing to be dropped.
  const unmatched = new Set(sortBy(removed, [({ schedule }) => (schedule.pauseReason ? 0 : 1)]))
  for (const likeness of LIKENESSES) {
    const alike = groupBy([...unmatched], ({ agent, schedule }) => textOf(likeness(agent, schedule)))
    for (const added of schedules.filter((each) => !each.stored && !formers.has(each))) {
      const shared = likeness(added.agent, added.terms)
      const former = shared && alike[textOf(shared)]?.shift()
      if (!former) continue
      formers.set(added, former.schedule)
      unmatched.delete(former)
    }
  }
  return schedules.map((added) => {
    const former = formers.get(added)
    const pause = former && !added.pause && pauseFrom(former, added.agent, now)
    return pause ? { ...added, pause, renamed: true } : added
  })
}

function pauseFrom(former: Schedule, { stored, after }: AgentPlan, now: Date): Pause | undefined {
  const kept = keptPauseOf(former)
  if (!kept) return undefined
  if (former.agentId === stored?.id) return remainingPause(kept, after.schedulable, now)
  // A withdrawal concerns only the agent that made it.
  const isOwn = kept.pauseReason !== 'capability_withdrawn'
  return isOwn ? remainingPause({ ...kept, withdrawnAt: null }, after.schedulable, now) : undefined
}

/** The same whatever the order of an object's keys. */
function textOf(value: unknown): string {
  return JSON.stringify(value, (_, part) =>
    isPlainObject(part) ? Object.fromEntries(sortBy(Object.entries(part), [([key]) => key])) : part,
  )
}
