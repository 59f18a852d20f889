import { groupBy } from 'es-toolkit'
import set from 'es-toolkit/compat/set'
import { stringify } from 'yaml'
import { type Actor, requireAdmin } from '@/lib/base/actor'
import type { JsonObject } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import type { Agent, Schedule } from '@/lib/db/client'
import { exportCalendars } from './calendars'
import { exportCaps } from './caps'
import { agentFields, scheduleFields } from './entries'
import { escapeReferences } from './literal'
import { loadCurrency } from './plan-currency'
import { withSecretEntries } from './secrets'
import { loadStored, namesById, type Stored, selectVersion } from './stored'
import { connectionEntries, loadConnections } from './stored-connections'

/** The providers, tool servers, calendars and declared agents, as a file that holds no secret and changes nothing when applied. */
export async function exportConfig(studio: Studio, actor: Actor): Promise<{ yaml: string }> {
  requireAdmin(actor)
  const stored = await loadConsistent(studio, actor.workspaceId)
  const schedulesByAgent = groupBy(stored.schedules, ({ agentId }) => agentId)
  const missionNames = namesById(stored.missions)
  const names = namesById([...stored.calendars, ...stored.upstreams])

  function scheduleEntry(schedule: Schedule): JsonObject {
    return scheduleFields({ ...schedule, input: schedule.input as JsonObject }, names)
  }

  function agentEntry(agent: Agent): JsonObject {
    const schedules = schedulesByAgent[agent.id] ?? []
    const [first] = schedules
    const entry: JsonObject = { name: agent.slug, mission: first && missionNames.get(first.missionId) }
    for (const [field, value] of Object.entries(agentFields(agent))) set(entry, field, value)
    if (!first) return entry
    if (schedules.length === 1 && first.name === agent.slug) return { ...entry, schedule: scheduleEntry(first) }
    return { ...entry, schedules: schedules.map((each) => ({ name: each.name, ...scheduleEntry(each) })) }
  }

  const connections = await loadConnections(studio.db, studio.secrets, actor.workspaceId)
  const caps = await exportCaps(studio.db, actor.workspaceId)
  const file = escapeReferences({
    workspace: actor.workspaceSlug,
    currency: (await loadCurrency(studio.db, actor.workspaceId)) ?? undefined,
    ...caps,
    missions: withSecretEntries(caps.missions, connections),
    ...connectionEntries(connections),
    calendars: await exportCalendars(studio.db, actor.workspaceId),
    agents: stored.agents.map(agentEntry),
  })
  // Quoted wherever YAML 1.1 would read another value, since other tools may process the file.
  return { yaml: stringify(file, { lineWidth: 0, aliasDuplicateObjects: false, compat: 'yaml-1.1' }) }
}

/** Reads in short statements. Only if a change came between them does it take one long transaction instead. */
async function loadConsistent({ db }: Studio, workspaceId: string): Promise<Stored> {
  const version = await selectVersion(db, workspaceId)
  const stored = await loadStored(db, workspaceId, [])
  if (version === (await selectVersion(db, workspaceId))) return stored
  return db.$transaction((tx) => loadStored(tx, workspaceId, []), { isolationLevel: 'RepeatableRead' })
}
