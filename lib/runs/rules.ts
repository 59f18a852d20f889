import type { Driver } from '@/lib/agents/driver'
import { explainUnschedulable } from '@/lib/agents/view'
import type { Actor } from '@/lib/core/actor'
import { StudioError } from '@/lib/core/errors'
import type { Refusal } from '@/lib/core/refusal'
import { mayTrigger } from '@/lib/limits/permission'
import { whyNotAsOwnerOrAdmin } from '@/lib/missions/access'
import type { RuledAgent } from '@/lib/schedules/rules'
import { type Freeze, isFrozen } from '@/lib/workspace/freeze'
import { isFollowed } from './life/check'
import type { RunRow } from './row'
import { isFinal } from './states'

/** A run as one person stands to it. */
export interface RunStanding {
  actor: Actor
  run: RunRow
  agent: RuledAgent
  driver: Driver
  owns: boolean
}

export function askedForIt({ actor, run }: Pick<RunStanding, 'actor' | 'run'>): boolean {
  return run.origin === 'manual' && run.actorId !== null && run.actorId === actor.userId
}

export function whyNotStartable({ locale }: Actor, agent: RuledAgent): Refusal {
  if (agent.startable) return null
  const values = { agent: agent.displayName, cause: explainUnschedulable(agent, locale) ?? '' }
  return new StudioError('not_schedulable', 'errors.notStartable', { values })
}

/** What can be told of a manual start beforehand, to explain a disabled button. */
export function whyNotStart(
  { actor, agent, owns }: Pick<RunStanding, 'actor' | 'agent' | 'owns'>,
  freeze: Freeze,
  now: Date,
): Refusal {
  if (actor.role === 'viewer') return new StudioError('forbidden', 'errors.readOnly')
  if (!mayTrigger(actor, agent, owns)) return new StudioError('forbidden', 'errors.notPermitted')
  if (isFrozen(freeze, now)) return new StudioError('frozen', 'errors.frozen')
  return whyNotStartable(actor, agent) ?? (agent.enabled ? null : new StudioError('agent_disabled', 'errors.disabled'))
}

export function whyNotStop(standing: RunStanding): Refusal {
  const { actor, run, driver, owns } = standing
  const forbidden = whyNotAsOwnerOrAdmin(actor, owns || askedForIt(standing))
  if (forbidden || !run.open) return forbidden ?? new StudioError('conflict', 'errors.runFinished')
  return isFollowed(run) && !driver.stop ? new StudioError('conflict', 'errors.cannotStop') : null
}

export function whyNotRelease({ actor, run, driver, owns }: RunStanding): Refusal {
  const held = isFollowed(run) && (isFinal(run.state) || !driver.sync || run.failedChecks > 0)
  return whyNotAsOwnerOrAdmin(actor, owns) ?? (held ? null : new StudioError('conflict', 'errors.nothingToRelease'))
}

export function whyNotRerun({ run }: Pick<RunStanding, 'run'>): Refusal {
  return isFinal(run.state) ? null : new StudioError('conflict', 'errors.runUnfinished')
}

export function whyNotReview({ actor, run, owns }: RunStanding): Refusal {
  const pending = run.state === 'pending_approval'
  return whyNotAsOwnerOrAdmin(actor, owns) ?? (pending ? null : new StudioError('conflict', 'errors.notPending'))
}

export function whyNotApprove(standing: RunStanding): Refusal {
  const ownRequest = askedForIt(standing) && standing.actor.role !== 'admin'
  return whyNotReview(standing) ?? (ownRequest ? new StudioError('forbidden', 'errors.ownRequest') : null)
}
