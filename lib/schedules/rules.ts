import { attempt } from 'es-toolkit'
import { explainUnschedulable } from '@/lib/agents/view'
import type { Actor } from '@/lib/core/actor'
import { StudioError } from '@/lib/core/errors'
import type { Refusal } from '@/lib/core/refusal'
import type { Agent, Schedule } from '@/lib/db/client'
import { maySchedule } from '@/lib/limits/permission'
import { whyNotAsOwner, whyNotAsOwnerOrAdmin } from '@/lib/missions/access'
import { nextSlot } from './slots'

export const RULED_AGENT = {
  id: true,
  slug: true,
  displayName: true,
  schedulable: true,
  startable: true,
  enabled: true,
  unschedulableReason: true,
  unschedulableDetail: true,
  triggerRoles: true,
} as const

export type RuledAgent = Pick<Agent, keyof typeof RULED_AGENT>

/** A schedule as one person stands to it. */
export interface Standing {
  actor: Actor
  schedule: Schedule
  agent: RuledAgent
  owns: boolean
}

export function whyNotSchedulable({ locale }: Actor, agent: RuledAgent): Refusal {
  if (agent.schedulable) return null
  const values = { agent: agent.displayName, cause: explainUnschedulable(agent, locale) ?? '' }
  return new StudioError('not_schedulable', 'errors.notSchedulable', { values })
}

function whyNotPermitted(actor: Actor, agent: RuledAgent): Refusal {
  return maySchedule(actor, agent) ? null : new StudioError('forbidden', 'errors.notPermitted')
}

function whyNotByHand({ declared }: Schedule): Refusal {
  return declared ? new StudioError('conflict', 'errors.fromFile') : null
}

function whyNotLive({ state }: Schedule): Refusal {
  return state === 'ended' ? new StudioError('conflict', 'errors.scheduleEnded') : null
}

export function whyNotCreate({ actor, agent, owns }: Omit<Standing, 'schedule'>): Refusal {
  return whyNotAsOwner(actor, owns) ?? whyNotPermitted(actor, agent) ?? whyNotSchedulable(actor, agent)
}

export function whyNotEdit({ actor, schedule, agent, owns }: Standing): Refusal {
  return whyNotAsOwner(actor, owns) ?? whyNotByHand(schedule) ?? whyNotPermitted(actor, agent)
}

export function whyNotDelete({ actor, schedule, owns }: Standing): Refusal {
  return whyNotAsOwner(actor, owns) ?? whyNotByHand(schedule)
}

export function whyNotPause({ actor, schedule, owns }: Standing): Refusal {
  return whyNotAsOwnerOrAdmin(actor, owns) ?? whyNotLive(schedule)
}

export function whyNotResume(standing: Standing): Refusal {
  const { schedule } = standing
  const unreadable = schedule.pauseReason === 'unreadable' && attempt(() => nextSlot(schedule, schedule.updatedAt))[0]
  return (
    whyNotCreate(standing) ??
    whyNotLive(schedule) ??
    (unreadable ? new StudioError('conflict', 'errors.timingUnreadable') : null)
  )
}

/** After a withdrawal, Run now waits for the agent to be back and for an owner to resume. */
export function whyNotRunNow({ actor, schedule, agent }: Standing): Refusal {
  const withdrawn = schedule.withdrawnAt ? new StudioError('not_schedulable', 'errors.resumeFirst') : null
  return whyNotSchedulable(actor, agent) ?? withdrawn
}
