import type { Actor } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import type { Refusal } from '@/lib/base/refusal'
import type { Driver } from '@/lib/context/driver'
import { type MissionAccess, whyNotAsOwnerOrAdmin, whyNotInUse } from '@/lib/subjects/access/missions'
import type { RuledAgent } from '@/lib/subjects/agents/rules'
import { isFollowed } from './life/check'
import type { ListedRow } from './row'
import { isFinal } from './states'

/** What decides one person's rights over a run. */
export interface RunAccess<Row = ListedRow> extends MissionAccess {
  actor: Actor
  run: Row
  agent: RuledAgent
  driver: Driver
}

export function askedForIt({ actor, run }: Pick<RunAccess, 'actor' | 'run'>): boolean {
  return run.origin === 'manual' && run.actorId !== null && run.actorId === actor.userId
}

export function whyNotStop(access: RunAccess): Refusal {
  const { actor, run, driver, owns } = access
  const forbidden = whyNotAsOwnerOrAdmin(actor, owns || askedForIt(access))
  if (forbidden || !run.open) return forbidden ?? new StudioError('conflict', 'errors.runFinished')
  return isFollowed(run) && !driver.stop ? new StudioError('conflict', 'errors.cannotStop') : null
}

export function whyNotRelease({ actor, run, driver, owns }: RunAccess): Refusal {
  const held = isFollowed(run) && (isFinal(run.state) || !driver.sync || run.failedChecks > 0)
  return whyNotAsOwnerOrAdmin(actor, owns) ?? (held ? null : new StudioError('conflict', 'errors.nothingToRelease'))
}

export function whyNotRerun(access: Pick<RunAccess, 'run' | 'archived'>): Refusal {
  return isFinal(access.run.state) ? whyNotInUse(access) : new StudioError('conflict', 'errors.runUnfinished')
}

export function whyNotReview({ actor, run, owns }: RunAccess): Refusal {
  const pending = run.state === 'pending_approval'
  return whyNotAsOwnerOrAdmin(actor, owns) ?? (pending ? null : new StudioError('conflict', 'errors.notPending'))
}

export function whyNotOwnRequest(access: RunAccess): Refusal {
  return askedForIt(access) && access.actor.role !== 'admin' ? new StudioError('forbidden', 'errors.ownRequest') : null
}

export function whyNotApprove(access: RunAccess): Refusal {
  return whyNotReview(access) ?? whyNotOwnRequest(access)
}
