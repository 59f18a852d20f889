// The rules for what becomes of a run, stated from both sides: what may end it, and what forbids its start.
import { MINUTE, SECOND } from '@/lib/base/time'
import { type Facts, gapMs, mayHaveBeenFull, type SeenRun, termsOf, unfinishedSiblings } from './facts'
import type { Terms } from './world'

const LATE_AFTER_MS = MINUTE
const LEAST_GRACE_MS = 2 * MINUTE
/** How exactly the start of an outage is known. */
const HEARTBEAT_MS = 5 * SECOND
/** The sender holds answers back for a moment while a burst's requests leave, so an outcome may be this much late. */
const GIVING_WAY_MS = 500

/** What the missed-slot policy says of a slot that is first looked at this late. */
function isMissed(terms: Terms, lateMs: number): boolean {
  if (lateMs <= LATE_AFTER_MS || terms.missed === 'all') return false
  return terms.missed === 'none' || lateMs >= gapMs(terms) || lateMs > Math.max(gapMs(terms) / 2, LEAST_GRACE_MS)
}

/** The least by which any engine was late in looking at a slot. */
function leastLatenessMs({ world: { down } }: Facts, { dueAt }: SeenRun): number {
  return down.leftAfterMs(dueAt)
}

export function mustNotStart(facts: Facts, run: SeenRun, terms: Terms): string | null {
  if (terms.dayOff) return 'it fell on a day off'
  if (facts.world.frozen.surrounds(run.slot ?? 0)) return 'it fell in a freeze'
  return isMissed(terms, leastLatenessMs(facts, run)) ? 'it was missed' : null
}

/** A slot is settled or sent at its very instant, unless the engine was failing or it had something to wait for. */
export function startedInTime(facts: Facts, run: SeenRun): boolean {
  const { dueAt, lastSlot, slot, schedule } = run
  const { recovering } = facts.world
  const judgedBy = recovering.overBy(dueAt) + GIVING_WAY_MS
  return (
    Math.min(run.attempts[0]?.at ?? run.finishedAt, run.finishedAt) <= judgedBy ||
    lastSlot !== slot ||
    // A request that a crash kept from leaving cannot be told from one that was lost.
    (run.attempts.length === 0 && run.admittedAt <= judgedBy && recovering.touches(dueAt)) ||
    facts.world.frozen.touches(dueAt, judgedBy) ||
    schedule.agent.during.approval.touches(dueAt, judgedBy) ||
    mayHaveBeenFull(facts, run, dueAt, judgedBy) ||
    unfinishedSiblings(facts, run, dueAt, judgedBy).length > 0
  )
}

export function isJustified(facts: Facts, run: SeenRun): boolean {
  const { said, recovering } = facts.world
  const { id, state, job, dueAt, finishedAt, schedule } = run
  const { faulty, down } = schedule.agent.during
  if (state === 'succeeded') return said.get(id) === 'succeeded'
  if (state === 'timed_out') {
    const timeoutMs = (run.timeoutSeconds ?? 0) * SECOND
    const overdue = finishedAt >= (job?.startedAt ?? run.admittedAt) + timeoutMs
    return overdue && (!job || job.endsAt >= job.startedAt + timeoutMs || down.touches(dueAt, finishedAt))
  }
  // A start that may have arrived, which the agent could not confirm.
  if (state === 'unknown') {
    if (said.get(id) === 'refused') return refusalWasOfRepeat(facts, run)
    return !said.has(id) && [faulty, recovering].some((each) => each.touches(dueAt, finishedAt))
  }
  // Of a job that exists, only its agent's word counts.
  if (job) return said.get(id) === state
  if (state === 'failed') {
    if (run.reason === 'refused') return said.get(id) === 'refused' && !run.attempts.some(({ inDoubt }) => inDoubt)
    return (run.reason === 'interrupted' ? recovering : faulty).touches(dueAt, finishedAt)
  }
  if (state === 'cancelled') return wasCalledOff(facts, run)
  return state === 'skipped' && run.attempts.length === 0 && maySkip(facts, run)
}

/** An agent that is at work on a start may refuse its repeat, so such a refusal does not show that no job exists. */
function refusalWasOfRepeat({ world }: Facts, { attempts, admittedAt }: SeenRun): boolean {
  // A request that a crash kept from leaving cannot be told from one that was lost.
  return attempts.some(({ inDoubt, at }) => inDoubt || world.recovering.touches(admittedAt, at))
}

function wasCalledOff({ world }: Facts, run: SeenRun): boolean {
  const { id, slot, reason, dueAt, finishedAt, schedule } = run
  if (reason === 'stopped') return world.decisions.stop.has(id)
  const halted = schedule.halts.some(
    (halt) => halt.reason === reason && slot && slot <= halt.at && halt.at <= finishedAt,
  )
  const { disabled, spent } = schedule.agent.during
  const obstacle = { agent_disabled: disabled, token_budget: spent }[reason ?? '']
  return halted || (run.admittedAt <= finishedAt && obstacle?.touches(dueAt, finishedAt) === true)
}

function maySkip(facts: Facts, run: SeenRun): boolean {
  const { frozen, recovering, decisions } = facts.world
  const { slot, dueAt, finishedAt, schedule } = run
  const { disabled, spent, approval } = schedule.agent.during
  if (run.reason === 'agent_disabled') return disabled.touches(finishedAt)
  if (run.reason === 'token_budget') return spent.touches(finishedAt)
  if (run.reason === 'rejected') return decisions.reject.has(run.id)

  const terms = termsOf(run)
  if (!terms || slot === null) return false
  const nextHasCome = finishedAt >= dueAt + gapMs(terms)
  switch (run.reason) {
    case 'excluded':
      return terms.dayOff
    case 'frozen':
      // A run that was already waiting is held for its catch-up time at least.
      return frozen.touches(slot) || (frozen.touches(finishedAt - LEAST_GRACE_MS) && terms.missed !== 'all')
    case 'approval_expired':
      return nextHasCome && approval.touches(dueAt, finishedAt) && !decisions.approve.has(run.id)
    case 'no_capacity':
      return nextHasCome && !decisions.approve.has(run.id) && mayHaveBeenFull(facts, run, dueAt, finishedAt)
    case 'missed':
      // One that had waited and was let in just before an outage has only its usual grace.
      if (run.admittedAt <= finishedAt)
        return recovering.touches(run.admittedAt) && finishedAt > run.admittedAt + LEAST_GRACE_MS
      // One that waited through an outage is judged by the outage's length.
      if (terms.missed !== 'all' && recovering.surrounds(finishedAt - LATE_AFTER_MS + HEARTBEAT_MS, finishedAt)) {
        return finishedAt - dueAt > LATE_AFTER_MS && isMissed(terms, finishedAt - dueAt)
      }
      return (
        finishedAt <= recovering.overBy(dueAt) + GIVING_WAY_MS &&
        isMissed(terms, finishedAt - (run.lastSlot ?? slot) - (dueAt - slot))
      )
    case 'overlap': {
      if (terms.missed === 'all' && leastLatenessMs(facts, run) > LATE_AFTER_MS) return false
      const ahead = unfinishedSiblings(facts, run, recovering.touches(dueAt) ? dueAt : finishedAt, finishedAt)
      return ahead.some(({ admittedAt }) => terms.overlap === 'skip' || admittedAt >= finishedAt)
    }
    default:
      return false
  }
}
