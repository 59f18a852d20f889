import { type Actor, adminOnly } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import type { Locale } from '@/lib/base/locale'
import { say } from '@/lib/base/phrase'
import type { Refusal } from '@/lib/base/refusal'
import type { Agent, Prisma } from '@/lib/db/client'
import type { UnschedulableReason } from '@/lib/protocol/capabilities'

export const RULED_AGENT = {
  id: true,
  slug: true,
  kind: true,
  displayName: true,
  schedulable: true,
  startable: true,
  enabled: true,
  unschedulableReason: true,
  unschedulableDetail: true,
  triggerRoles: true,
} as const

export type RuledAgent = Pick<Agent, keyof typeof RULED_AGENT>

/** Why the agent cannot be scheduled, as a sentence; null when it can. */
export function explainUnschedulable(
  agent: Pick<Agent, 'unschedulableReason' | 'unschedulableDetail'>,
  locale: Locale,
): string | null {
  const reason = agent.unschedulableReason as UnschedulableReason | null
  return reason && say(locale, `protocol.unschedulable.${reason}`, { detail: agent.unschedulableDetail ?? '' })
}

export function hasForm(agent: Pick<Agent, 'kind' | 'hasForm'>): boolean {
  return agent.kind === 'builtin' || agent.kind === 'a2a' || agent.hasForm
}

/** Whether Studio can ask how a job is doing. */
export function isFollowable({ kind, syncAction }: Pick<Agent, 'kind' | 'syncAction'>): boolean {
  return kind === 'builtin' || kind === 'a2a' || syncAction !== null
}

/** Leaves out the drafts, which only their own page and their runs show. */
export const NOT_A_DRAFT: Prisma.AgentWhereInput = {
  AND: { OR: [{ unschedulableReason: null }, { unschedulableReason: { not: 'draft' } }] },
}

/** A declared agent is refused, since the next apply would undo the edit. */
export function whyNotEditAgent(
  actor: Actor,
  agent: Pick<Agent, 'kind' | 'declared' | 'unschedulableReason'>,
): Refusal {
  if (agent.kind === 'remote') return new StudioError('conflict', 'agents.errors.notBuiltin')
  if (agent.declared) return new StudioError('conflict', 'agents.errors.fromFile')
  if (agent.unschedulableReason === 'draft') return new StudioError('conflict', 'agents.errors.isDraft')
  return adminOnly(actor)
}
