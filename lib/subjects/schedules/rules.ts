import { attempt } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import type { Refusal } from '@/lib/base/refusal'
import { type MissionAccess, whyNotAsOwner, whyNotAsOwnerOrAdmin, whyNotInUse } from '@/lib/subjects/access/missions'
import { maySchedule } from '@/lib/subjects/access/trigger'
import type { RuledAgent } from '@/lib/subjects/agents/rules'
import { explainUnschedulable } from '@/lib/subjects/agents/rules'
import type { ScheduleRow } from './row'
import { slotsFor } from './slots'

/** What decides one person's rights over a schedule. */
export interface ScheduleAccess<Row = ScheduleRow> extends MissionAccess {
  actor: Actor
  schedule: Row
  agent: RuledAgent
}

function whyNotSchedulable({ locale }: Actor, agent: RuledAgent): Refusal {
  if (agent.schedulable) return null
  const values = { agent: agent.displayName, cause: explainUnschedulable(agent, locale) ?? '' }
  return new StudioError('not_schedulable', 'errors.notSchedulable', { values })
}

function whyNotPermitted(actor: Actor, agent: RuledAgent): Refusal {
  return maySchedule(actor, agent) ? null : new StudioError('forbidden', 'errors.notPermitted')
}

function whyNotByHand({ declared }: ScheduleRow): Refusal {
  return declared ? new StudioError('conflict', 'errors.fromFile') : null
}

function whyNotLive({ state }: ScheduleRow): Refusal {
  return state === 'ended' ? new StudioError('conflict', 'errors.scheduleEnded') : null
}

export function whyNotCreate({ actor, agent, owns, archived }: Omit<ScheduleAccess, 'schedule'>): Refusal {
  return (
    whyNotAsOwner(actor, owns) ??
    whyNotInUse({ archived }) ??
    whyNotPermitted(actor, agent) ??
    whyNotSchedulable(actor, agent)
  )
}

export function whyNotEdit({ actor, schedule, agent, owns }: ScheduleAccess): Refusal {
  return whyNotAsOwner(actor, owns) ?? whyNotByHand(schedule) ?? whyNotPermitted(actor, agent)
}

export function whyNotDelete({ actor, schedule, owns }: ScheduleAccess): Refusal {
  return whyNotAsOwner(actor, owns) ?? whyNotByHand(schedule)
}

/** In an archived mission a pause cannot be changed either, since one that was given an end would resume by itself. */
export function whyNotPause({ actor, schedule, owns, archived }: ScheduleAccess): Refusal {
  return whyNotAsOwnerOrAdmin(actor, owns) ?? whyNotLive(schedule) ?? whyNotInUse({ archived })
}

export function whyNotResume(access: ScheduleAccess): Refusal {
  const { schedule } = access
  const unreadable =
    schedule.pauseReason === 'unreadable' && attempt(() => slotsFor(schedule, undefined).next(schedule.updatedAt))[0]
  return (
    whyNotCreate(access) ??
    whyNotLive(schedule) ??
    (unreadable ? new StudioError('conflict', 'errors.timingUnreadable') : null)
  )
}

/** After a withdrawal, Run now waits for the agent to be back and for an owner to resume. */
export function whyNotRunNow({ actor, schedule, agent, archived }: ScheduleAccess): Refusal {
  const withdrawn = schedule.withdrawnAt ? new StudioError('not_schedulable', 'errors.resumeFirst') : null
  return whyNotInUse({ archived }) ?? whyNotSchedulable(actor, agent) ?? withdrawn
}
