import { compact, groupBy, mapValues, pick } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'
import type { Agent, Schedule } from '@/lib/db/client'
import { APPROVAL_COLUMNS } from '@/lib/subjects/agents/approval'
import type { StoredDefinition } from '@/lib/subjects/agents/builtin-definition'
import { COST_SETTINGS, LIMIT_NAMES } from '@/lib/subjects/agents/limits'
import { deliverOf } from '@/lib/subjects/schedules/deliver-schemas'
import { retryOf } from '@/lib/subjects/schedules/retry-policy'
import type { DeclaredAgent, DeclaredBuiltin, DeclaredSchedule, Guards } from './declared'
import { POLICY_NAMES } from './entries'
import { STORED } from './file-schema'
import { endpointEntry } from './plan-endpoint'
import { namesById, type Stored } from './stored'

export interface StoredAgent extends DeclaredAgent {
  declared: boolean
  schedules: (DeclaredSchedule & { savedByPerson: boolean })[]
}

/** The stored agents as entries of a file, which would change nothing. They have no place in one, so no path. */
export function storedEntries({ agents, schedules, missions, calendars, upstreams }: Stored): StoredAgent[] {
  const schedulesByAgent = groupBy(schedules, ({ agentId }) => agentId)
  const [missionNames, calendarNames] = [namesById(missions), namesById(calendars)]
  const upstreamNames = namesById(upstreams)

  function scheduleEntry(schedule: Schedule): StoredAgent['schedules'][number] {
    return {
      path: [],
      name: schedule.name,
      timing: {
        ...pick(schedule, ['cron', 'every', 'at', 'timezone']),
        after: upstreamNames.get(schedule.after ?? '') ?? null,
      },
      input: schedule.input as JsonObject,
      inputPath: [],
      policies: { ...pick(schedule, POLICY_NAMES), deliver: deliverOf(schedule), retry: retryOf(schedule) },
      calendars: compact(schedule.calendarIds.map((id) => calendarNames.get(id))),
      savedByPerson: schedule.actorId !== null,
    }
  }

  return agents.map((agent) => {
    const own = schedulesByAgent[agent.id] ?? []
    return {
      ...pick(agent, ['slug', 'declared', 'enabled']),
      path: [],
      mission: own[0] && missionNames.get(own[0].missionId),
      builtin: agent.kind === 'builtin' ? builtinEntry(agent) : null,
      endpoint: endpointEntry(agent),
      guards: pick(agent, [...LIMIT_NAMES, ...COST_SETTINGS, 'triggerRoles', ...APPROVAL_COLUMNS]) as Guards,
      schedules: own.map(scheduleEntry),
    }
  })
}

function builtinEntry({ description, timeoutSeconds, definition }: Agent): DeclaredBuiltin {
  const { mcpServers = {}, ...rest } = definition as StoredDefinition
  return { ...rest, description, timeoutSeconds, mcpServers: mapValues(mcpServers, () => STORED) }
}
