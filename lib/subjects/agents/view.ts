import { compact, pick } from 'es-toolkit'
import { type Actor, adminOnly, type Role, whyNotWrite } from '@/lib/base/actor'
import { say } from '@/lib/base/phrase'
import { inWords } from '@/lib/base/refusal'
import { toIso } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import type { Agent, TokenDay } from '@/lib/db/client'
import type { UnschedulableReason } from '@/lib/protocol/capabilities'
import { isWildcardAddress } from '@/lib/protocol/registration'
import { ownedBy, seesEverything } from '@/lib/subjects/access/missions'
import { maySchedule } from '@/lib/subjects/access/trigger'
import { approvalOf } from './approval'
import { budgetResetsAt, isSpent, tokenDaysOf } from './budget'
import { viewEndpoint } from './endpoint'
import { COST_SETTINGS, effectiveLimits, LIMIT_NAMES } from './limits'
import { explainUnschedulable, hasForm, isFollowable, whyNotEditAgent } from './rules'
import type { AgentView } from './schemas'
import { loadStartConditions } from './start-conditions'
import { type StartConditions, whyNotStart } from './start-guards'

/** The columns that can be large, and that no view shows. */
export const BULKY = { form: true, definition: true, billingCatalog: true } as const

type Viewed = Omit<Agent, keyof typeof BULKY>

interface Surroundings {
  today: TokenDay | undefined
  conditions: StartConditions
  schedules: AgentView['schedules']
  /** The names of the keys that have not been revoked, by key id. */
  keyNames: Map<string, string>
}

export async function viewAgents(studio: Studio, actor: Actor, agents: Viewed[]): Promise<AgentView[]> {
  const ids = agents.map(({ id }) => id)
  const [days, conditionsOf, schedules, keys] = await Promise.all([
    tokenDaysOf(studio.db, ids, studio.clock.now()),
    loadStartConditions(studio, studio.db, ids, studio.clock.now()),
    countSchedules(studio, actor, ids),
    studio.db.apikey.findMany({
      where: {
        workspaceId: actor.workspaceId,
        id: { in: compact(agents.flatMap((agent) => [agent.keyId, agent.refusedKeyId])) },
      },
      select: { id: true, name: true },
    }),
  ])
  const keyNames = new Map(keys.map(({ id, name }) => [id, name ?? '']))
  return agents.map((agent) =>
    toView(studio, actor, agent, {
      today: days.get(agent.id),
      schedules: { active: 0, paused: 0, ended: 0, ...schedules.get(agent.id) },
      keyNames,
      conditions: conditionsOf(agent.id),
    }),
  )
}

export async function viewAgent(studio: Studio, actor: Actor, agent: Viewed): Promise<AgentView> {
  const [view] = await viewAgents(studio, actor, [agent])
  return view as AgentView
}

async function countSchedules(
  studio: Studio,
  actor: Actor,
  agentIds: string[],
): Promise<Map<string, Partial<AgentView['schedules']>>> {
  const groups = await studio.db.schedule.groupBy({
    by: ['agentId', 'state'],
    where: { agentId: { in: agentIds }, deletedAt: null, ...(!seesEverything(actor) && ownedBy(actor)) },
    _count: true,
  })
  const counts = new Map<string, Partial<AgentView['schedules']>>()
  for (const { agentId, state, _count } of groups) counts.set(agentId, { ...counts.get(agentId), [state]: _count })
  return counts
}

function toView(studio: Studio, actor: Actor, agent: Viewed, around: Surroundings): AgentView {
  const { locale } = actor
  const isBuiltin = agent.kind === 'builtin'
  const reported = isBuiltin || agent.reportsUsage
  const limits = effectiveLimits(agent, studio.settings)
  return {
    ...pick(agent, ['id', 'displayName', 'description', 'version', 'kind', 'schedulable', 'startable', 'reachable']),
    ...pick(agent, ['timeoutSeconds', 'address', 'keyId', 'declared', 'enabled', ...COST_SETTINGS]),
    name: agent.slug,
    reason: agent.unschedulableReason as UnschedulableReason | null,
    reasonText: explainUnschedulable(agent, locale),
    capabilityChangedAt: agent.capabilityChangedAt.toISOString(),
    reachableChangedAt: toIso(agent.reachableChangedAt),
    endpoint: viewEndpoint(studio.secrets, actor, agent),
    followable: isFollowable(agent),
    stoppable: isBuiltin || agent.kind === 'a2a' || agent.canStop,
    hasForm: hasForm(agent),
    addressNotice:
      agent.registeredAt && agent.address && isWildcardAddress(agent.address)
        ? say(locale, 'protocol.wildcardAddress')
        : null,
    registeredAt: toIso(agent.registeredAt),
    keyName: around.keyNames.get(agent.keyId ?? '') ?? null,
    refusedKey: refusedKeyOf(agent, around.keyNames),
    settingsNotice: agent.declared ? say(locale, 'protocol.declaredSettings') : null,
    limits,
    ownLimits: pick(agent, LIMIT_NAMES),
    systemLimits: studio.settings.limits,
    permissions: { trigger: agent.triggerRoles as Role[] | null },
    approval: approvalOf(agent),
    usage: {
      tokensToday: reported ? (around.today?.tokens ?? 0) : null,
      reported,
      spent: around.today !== undefined && isSpent(around.today, limits.maxTokensPerDay),
      resetsAt: budgetResetsAt(studio.clock.now()).toISOString(),
    },
    schedules: around.schedules,
    can: {
      start: permission(
        inWords(whyNotStart({ actor, agent, owns: true }, around.conditions, studio.clock.now()), locale),
      ),
      schedule: permission(maySchedule(actor, agent) ? explainUnschedulable(agent, locale) : notPermitted(actor)),
      manage: permission(inWords(adminOnly(actor), locale)),
      edit: permission(inWords(whyNotEditAgent(actor, agent), locale)),
    },
  }
}

/** A refusal is over once that key is revoked, or has become the agent's own. */
function refusedKeyOf(agent: Viewed, keyNames: Map<string, string>): AgentView['refusedKey'] {
  const { refusedKeyId: keyId, refusedAddress: address, refusedAt: at } = agent
  const keyName = keyNames.get(keyId ?? '')
  if (!keyId || !at || keyName === undefined || keyId === agent.keyId) return null
  return { keyId, keyName, address, at: at.toISOString() }
}

function notPermitted(actor: Actor): string {
  return inWords(whyNotWrite(actor), actor.locale) ?? say(actor.locale, 'protocol.notPermitted')
}

function permission(whyNot: string | null): AgentView['can']['start'] {
  return { allowed: whyNot === null, whyNot }
}
