import { type Actor, whyNotWrite } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import type { Refusal } from '@/lib/base/refusal'
import { secondsUntil } from '@/lib/base/time'
import type { Agent, RunOrigin } from '@/lib/db/client'
import { mayTrigger } from '@/lib/subjects/access/trigger'
import { capRefusal, type SpentCaps, spentCapOf } from '@/lib/subjects/workspace/caps'
import { type Freeze, isFrozen } from '@/lib/subjects/workspace/freeze'
import { budgetResetsAt } from './budget'
import type { Limits } from './limits'
import { explainUnschedulable, type RuledAgent } from './rules'

/** What decides whether an agent can be started at all. */
export interface StartConditions extends Freeze, Pick<Agent, 'workspaceId' | 'schedulable' | 'startable' | 'enabled'> {
  /** False for a built-in agent that has no AI provider. */
  ready: boolean
  tokensToday: number
  spentCaps: SpentCaps
  limits: Limits
}

type StartObstacle =
  'capability_withdrawn' | 'frozen' | 'agent_disabled' | 'no_provider' | 'cost_budget' | 'token_budget'

/** Without a mission, only what holds for every mission is looked at. */
interface Start {
  origin: RunOrigin
  missionId?: string
}

/** What forbids any start of the agent now. Admission, refused requests and disabled buttons all use this rule. */
export function obstacleTo(run: Start, conditions: StartConditions, now: Date): StartObstacle | null {
  if (!(run.origin === 'schedule' ? conditions.schedulable : conditions.startable)) return 'capability_withdrawn'
  if (isFrozen(conditions, now)) return 'frozen'
  if (!conditions.enabled) return 'agent_disabled'
  if (!conditions.ready) return 'no_provider'
  if (spentCapOf(conditions, run.missionId)) return 'cost_budget'
  return conditions.tokensToday >= conditions.limits.maxTokensPerDay ? 'token_budget' : null
}

/** Why a manual start would be refused now, whoever asks for it. */
export function whyNotStartNow(
  actor: Actor,
  agent: RuledAgent,
  conditions: StartConditions,
  now: Date,
  missionId?: string,
): Refusal {
  switch (obstacleTo({ origin: 'manual', missionId }, conditions, now)) {
    case null:
      return null
    case 'capability_withdrawn':
      return notStartable(actor, agent)
    case 'frozen':
      return new StudioError('frozen', 'errors.frozen')
    case 'agent_disabled':
      return new StudioError('agent_disabled', 'errors.disabled')
    case 'no_provider':
      return new StudioError('no_provider', 'errors.noProvider')
    case 'cost_budget':
      return capRefusal(spentCapOf(conditions, missionId), now)
    case 'token_budget':
      return new StudioError('token_budget', 'errors.budgetSpent', {
        values: { budget: conditions.limits.maxTokensPerDay },
        retryAfterSeconds: secondsUntil(budgetResetsAt(now), now),
      })
  }
}

/** Why this person cannot start the agent now, to explain a disabled button. */
export function whyNotStart(
  { actor, agent, owns }: { actor: Actor; agent: RuledAgent; owns: boolean },
  conditions: StartConditions,
  now: Date,
  missionId?: string,
): Refusal {
  if (mayTrigger(actor, agent, owns)) return whyNotStartNow(actor, agent, conditions, now, missionId)
  return whyNotWrite(actor) ?? new StudioError('forbidden', 'errors.notPermitted')
}

export function notStartable({ locale }: Actor, agent: RuledAgent): StudioError {
  const values = { agent: agent.displayName, cause: explainUnschedulable(agent, locale) ?? '' }
  return new StudioError('not_schedulable', 'errors.notStartable', { values })
}
