import { groupBy, isEqual, uniq } from 'es-toolkit'
import type { Phrase } from '@/lib/base/phrase'
import type { JsonObject } from '@/lib/base/schemas'
import type { SecretBox } from '@/lib/base/secret-box'
import type { Agent, Schedule } from '@/lib/db/client'
import { checkInput } from '@/lib/forms/check'
import type { Form } from '@/lib/forms/schema'
import type { StoredDefinition } from '@/lib/subjects/agents/builtin-definition'
import { checkApproval, checkReferences, type Guarded } from '@/lib/subjects/agents/references'
import { DEFAULT_MISSION } from '@/lib/subjects/missions/ensure'
import { missionFinderOf, nameKey } from '@/lib/subjects/missions/names'
import { addedWebhookIds, deliverWarnings, whyNotAddWebhook } from '@/lib/subjects/schedules/deliver-rules'
import { deliverOf } from '@/lib/subjects/schedules/deliver-schemas'
import { whyNotIncludePreviousResult } from '@/lib/subjects/schedules/input-check'
import { DEFAULT_POLICIES } from '@/lib/subjects/schedules/policies'
import type { Pause, Terms } from '@/lib/subjects/schedules/store'
import { readTiming } from '@/lib/timing/read'
import { slotsOf } from '@/lib/timing/slots'
import type { CalendarPlan } from './calendars'
import type { CapPlan } from './caps'
import { missionOfSecret } from './connections'
import type { DeclaredAgent, DeclaredSchedule } from './declared'
import { differingFields, scheduleFields } from './entries'
import { remainingPause } from './kept-pauses'
import { unknownPlaceholderFaults } from './placeholders'
import {
  type AgentPlan,
  agentFaults,
  isEditedInDashboard,
  type MayDeclareServer,
  planDeclared,
  planUndeclared,
} from './plan-agent'
import {
  type ConnectionPlan,
  planConnections,
  type StoredConnection,
  type WantedConnection,
  withConnections,
} from './plan-connections'
import type { CurrencyChange } from './plan-currency'
import { byName, didYouMean, type Fault, fault, fold, quoted } from './problems'
import { withPausesOfRenamed } from './renames'
import type { DeclaredTiming } from './rules'
import type { ChangeView } from './schemas'
import { isSecret, secretFaults } from './secrets'
import { finderOf, namesById, type Stored } from './stored'
import { cycleFaults, fullNameOf, identifySchedules } from './upstreams'

export interface SchedulePlan {
  agent: AgentPlan
  stored: Schedule | undefined
  /** The stored one's, or the one that it will get. */
  id: string
  mission: string
  terms: Omit<Terms, 'missionId'>
  fields: ChangeView['fields']
  /** Whether the agent's last form refuses its input. */
  rejected: boolean
  /** For an addition, what is left of the pause that it had when a file removed it. */
  pause?: Pause
  /** Whether that pause comes from a schedule of another name, whose place it takes. */
  renamed?: boolean
  /** Whether its mission is archived. */
  archived: boolean
}

/** All that applying a file would do. It lists only what differs. */
export interface Plan {
  currency?: CurrencyChange
  connections: ConnectionPlan[]
  calendars: CalendarPlan[]
  caps: CapPlan[]
  newMissions: string[]
  agents: AgentPlan[]
  schedules: SchedulePlan[]
  removed: { agent: AgentPlan; schedule: Schedule }[]
  /** With any of these, nothing may be stored. */
  faults: Fault[]
  warnings: Fault[]
}

export interface Occasion {
  secrets: SecretBox
  now: Date
  /** Whether the file was given to `studio start`. */
  onHost: boolean
  hasSmtp: boolean
  mayDeclareServer: MayDeclareServer
  connections: { wanted: WantedConnection[]; stored: StoredConnection[] }
}

/** Only admins apply a file. */
const AN_ADMIN = { role: 'admin', userId: null } as const

/** Compares a file with what is stored. A schedule is known by its agent and its name. */
export function planChanges(entries: DeclaredAgent[], stored: Stored, occasion: Occasion): Plan {
  const { secrets, now, onHost, hasSmtp, mayDeclareServer } = occasion
  const { connections, faults } = planConnections(occasion.connections.wanted, occasion.connections.stored)
  const plan: Plan = {
    connections,
    calendars: [],
    caps: [],
    newMissions: [],
    agents: [],
    schedules: [],
    removed: [],
    faults,
    warnings: [],
  }
  const knownSecrets = [...occasion.connections.stored, ...connections].filter(isSecret)
  const catalog = withConnections(stored.catalog, connections)
  const unlisted = new Map(stored.agents.map((agent) => [agent.slug, agent]))
  const schedulesByAgent = groupBy(stored.schedules, ({ agentId }) => agentId)
  const [findMission, missionNames] = [missionFinderOf(stored.missions), namesById(stored.missions)]
  const [findCalendar, calendarNames] = [finderOf(stored.calendars), namesById(stored.calendars)]
  const keptPauses = new Map(stored.keptPauses.map((pause) => [`${pause.agentId}/${pause.name}`, pause]))
  const newMissions = new Map<string, string>()
  const identities = identifySchedules(entries, stored.upstreams)
  const names = new Map([...calendarNames, ...identities.names])
  plan.faults.push(...cycleFaults(entries))

  function missionNamed(name: string): string {
    const known = findMission(name)?.name ?? newMissions.get(nameKey(name))
    if (!known) newMissions.set(nameKey(name), name)
    return known ?? name
  }

  function calendarIdsOf({ path, calendars }: DeclaredSchedule): string[] {
    return calendars.flatMap((name, index) => {
      const calendar = findCalendar(name)
      if (calendar) return calendar.id
      const fix = didYouMean(name, [...calendarNames.values()])
      const values = { name: quoted(name), fix, hasFix: fix ? 'yes' : 'no' }
      plan.faults.push(fault([...path, 'calendars', index], 'config.stored.unknownCalendar', values))
      return []
    })
  }

  function fieldsOf(terms: SchedulePlan['terms'], mission: string | undefined): JsonObject {
    return { mission, ...scheduleFields(terms, names) }
  }

  function checkDeliver({ path, policies }: DeclaredSchedule, mission: string, before?: Schedule): void {
    const missionId = findMission(mission)?.id
    const toFault = ({ key, values }: Phrase): Fault => fault([...path, 'deliver'], key, values)
    // Webhooks can be added only in a running Studio, so a missing one must never stop a start.
    const added = onHost ? [] : addedWebhookIds(policies, before)
    const refusals = added.flatMap((id) => whyNotAddWebhook(AN_ADMIN, stored.webhooks.get(id), missionId) ?? [])
    plan.faults.push(...refusals.map(toFault))
    plan.warnings.push(...deliverWarnings(deliverOf(policies), missionId, stored.webhooks, hasSmtp).map(toFault))
  }

  /** An interval that the file gives no start keeps the one that it has, so that applying it again changes nothing. */
  function timingTerms(
    { path, timing, policies }: DeclaredSchedule,
    before?: Schedule,
  ): DeclaredTiming & Pick<Terms, 'startsAt'> {
    const after = timing.after && identities.idOf(timing.after)
    if (after === undefined)
      plan.faults.push(fault([...path, 'after'], 'timing.refusal.unknownName', { name: quoted(timing.after ?? '') }))
    const implied = timing.every ? (before?.every && before.startsAt) || readTiming(timing, now).startsAt : null
    return { ...timing, after: after ?? null, startsAt: policies.startsAt ?? implied }
  }

  function planSchedule(agent: AgentPlan, entry: DeclaredSchedule, mission: string, before?: Schedule): void {
    const { path, name, input, policies } = entry
    const terms = {
      ...DEFAULT_POLICIES,
      ...policies,
      ...timingTerms(entry, before),
      name,
      input,
      calendarIds: uniq(calendarIdsOf(entry)),
    }
    const had = before && fieldsOf({ ...before, input: before.input as JsonObject }, missionNames.get(before.missionId))
    const fields = differingFields(had ?? {}, fieldsOf(terms, mission))
    if (before && before.name !== name) fields.push({ field: 'name', from: before.name, to: name })
    // The schedule that it follows was removed, and another now has its name.
    if (before && fields.length === 0 && before.after !== terms.after) {
      fields.push({ field: 'after', from: null, to: entry.timing.after })
    }

    const form = agent.after.kind === 'remote' ? ((agent.stored?.form ?? null) as Form | null) : null
    const problems = checkInput(form, input).map(({ field, key, values }) =>
      fault([...path, 'input', field], key, values),
    )
    // An agent can send a newer form only to a running Studio, so the last one seen must never stop a start.
    plan[onHost || isEqual(before?.input, input) ? 'warnings' : 'faults'].push(...problems)
    checkDeliver(entry, mission, before)
    plan[isEqual(before?.input, input) ? 'warnings' : 'faults'].push(...unknownPlaceholderFaults(entry))
    // An owner may delete a secret at any time, which must not stop a start. The schedule's runs then fail, and say why.
    const isAsStored = isEqual(before?.input, input) && had?.mission === mission
    plan[onHost || isAsStored ? 'warnings' : 'faults'].push(
      ...secretFaults(entry, agent.after.kind, mission, knownSecrets),
    )
    // An owner may archive a mission at any time, which must not stop a start. What a start puts into it is paused.
    const archived = Boolean(findMission(mission)?.archivedAt)
    if (archived) {
      const isRefused = !onHost && had?.mission !== mission
      const key = isRefused ? 'missions.file.refused' : 'missions.file.paused'
      plan[isRefused ? 'faults' : 'warnings'].push(fault(path, key, { name: quoted(mission) }))
    }
    const refusal = whyNotIncludePreviousResult(agent.after, terms)
    if (refusal) plan.faults.push(fault([...path, 'includePreviousResult'], refusal.key, refusal.details.values))
    if (terms.endsAt && !terms.after && !slotsOf(terms).next(now))
      plan.warnings.push(fault([...path, 'endsAt'], 'config.stored.over'))
    if (terms.at && terms.at <= now && !isEqual(before?.at, terms.at))
      plan.warnings.push(fault([...path, 'at'], 'timing.refusal.past'))
    const id = before?.id ?? (identities.idOf(fullNameOf(agent.slug, entry)) as string)
    const kept = keptPauses.get(`${agent.stored?.id}/${fold(name)}`)
    const pause = kept && remainingPause(kept, agent.after.schedulable, now)
    if (fields.length > 0)
      plan.schedules.push({
        agent,
        stored: before,
        id,
        mission,
        terms,
        fields,
        rejected: problems.length > 0,
        pause,
        archived,
      })
  }

  function planAgent(agent: AgentPlan, entry?: DeclaredAgent): void {
    if (Object.keys(agent.patch).length > 0) plan.agents.push(agent)
    const left = byName(schedulesByAgent[agent.stored?.id ?? ''] ?? [])
    if (entry?.mission) missionNamed(entry.mission)
    for (const schedule of entry?.schedules ?? []) {
      const key = fold(schedule.name)
      planSchedule(agent, schedule, missionNamed(entry?.mission ?? DEFAULT_MISSION), left.get(key))
      left.delete(key)
    }
    for (const schedule of left.values()) plan.removed.push({ agent, schedule })
  }

  /** The entry, with its provider and tool servers spelled as the workspace spells them. */
  function withReferences(entry: DeclaredAgent, before: Agent | undefined): DeclaredAgent {
    if (!entry.builtin) return entry
    const had = before?.schedulable ? (before.definition as StoredDefinition | null) : null
    const { definition: builtin, problems } = checkReferences(entry.builtin, catalog, had ?? undefined)
    // A provider or tool server may be one to add in the running Studio, so a missing one must never stop a start.
    const found = problems.map(({ path, key, values }) => fault([...entry.path, ...path], key, values))
    plan[onHost ? 'warnings' : 'faults'].push(...found)
    return { ...entry, builtin }
  }

  for (const secret of connections.filter(isSecret)) missionNamed(missionOfSecret(secret))
  for (const written of entries) {
    const before = unlisted.get(written.slug)
    const entry = withReferences(written, before)
    unlisted.delete(entry.slug)
    const guarded = { ...entry.guards, definition: entry.builtin }
    for (const { path, key, values } of checkApproval(guarded, stored.catalog, before as Guarded | undefined)) {
      // A server's tools may change at any time, which must not stop a start either. The agent's runs then fail.
      const mild = onHost && key === 'approvals.settings.unknownTool'
      plan[mild ? 'warnings' : 'faults'].push(fault([...entry.path, ...path], key, values))
    }
    plan.faults.push(...agentFaults(secrets, entry, before, mayDeclareServer))
    if (before?.enabled === false && entry.enabled === undefined) {
      plan.warnings.push(fault([...entry.path, 'name'], 'config.stored.stillDisabled'))
    }
    if ((entry.builtin || entry.endpoint) && isEditedInDashboard(before)) {
      const key = entry.builtin ? 'config.stored.takenOver' : 'endpoints.errors.takenOver'
      plan.warnings.push(fault([...entry.path, 'name'], key, { name: entry.slug }))
    }
    planAgent(planDeclared(secrets, entry, before), entry)
  }
  for (const agent of unlisted.values()) planAgent(planUndeclared(agent))
  return { ...plan, schedules: withPausesOfRenamed(plan, now), newMissions: [...newMissions.values()] }
}
