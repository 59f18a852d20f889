import { isEqual, pickBy, union } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'
import { TIMING_KINDS } from '@/lib/timing/timing'
import type { DeclaredAgent, DeclaredBuiltin, DeclaredSchedule } from './declared'
import type { DeclaredEndpoint } from './endpoints'
import { byName, fold } from './problems'
import { type AgentRecord, agentValues, type FileRecord, scheduleValues, serverKey } from './start-file'
import type { StoredAgent } from './stored-entries'

/** Whether the file has changed the value with this key. */
type Changed = (key: string) => boolean

/**
 * A three-way merge, value by value, which gives all that should be declared. What differs between the file and the
 * record of its last use follows the file. Everything else stays as it is stored, including what was added or removed.
 */
export function mergeFile(file: DeclaredAgent[], record: FileRecord, stored: StoredAgent[]): DeclaredAgent[] {
  const others = new Map(stored.map((agent) => [agent.slug, agent]))
  const merged = file.flatMap((entry) => {
    const current = others.get(entry.slug)
    others.delete(entry.slug)
    return mergeAgent(entry, record.get(entry.slug), current) ?? []
  })
  for (const agent of others.values()) {
    const last = record.get(agent.slug)
    const schedules = addedElsewhere(agent, last)
    if (!last && agent.declared) merged.push(agent)
    // It has left the file, but another file's schedules need it declared, so it only stops being built-in, A2A or HTTP.
    else if (schedules.length > 0) merged.push({ ...agent, builtin: null, endpoint: null, schedules })
  }
  return merged
}

function addedElsewhere(current: StoredAgent | undefined, last: AgentRecord | undefined): DeclaredSchedule[] {
  return current?.schedules.filter(({ name }) => !last?.schedules.has(fold(name))) ?? []
}

/** Returns undefined for an agent that was removed since, and whose entry has not changed. */
function mergeAgent(entry: DeclaredAgent, last?: AgentRecord, current?: StoredAgent): DeclaredAgent | undefined {
  const values = agentValues(entry)
  const changed = changesBetween(last?.values, values)
  const [written, had] = [byName(entry.schedules), byName(current?.schedules ?? [])]
  const schedules = [
    ...[...written].flatMap(([name, each]) => mergeSchedule(each, last?.schedules.get(name), had.get(name)) ?? []),
    ...addedElsewhere(current, last).filter(({ name }) => !written.has(fold(name))),
  ]
  if (!current?.declared && schedules.length === 0 && isEqual(last?.values, values)) return undefined
  if (!current) return { ...entry, schedules }
  // Studio knows an agent's mission only through its schedules.
  const takesMission = changed('mission') || (!current.mission && schedules.length > 0)
  return {
    ...entry,
    mission: takesMission ? entry.mission : current.mission,
    enabled: changed('enabled') || entry.enabled === undefined ? entry.enabled : current.enabled,
    guards: mergeValues(entry.guards, current.guards, changed),
    builtin:
      current.declared && !changed('kind') ? mergeBuiltin(entry.builtin, current.builtin, changed) : entry.builtin,
    endpoint: current.declared ? mergeEndpoint(entry.endpoint, current.endpoint, changed) : entry.endpoint,
    schedules,
  }
}

function mergeEndpoint(
  entry: DeclaredEndpoint | null,
  current: DeclaredEndpoint | null,
  changed: Changed,
): DeclaredEndpoint | null {
  if (entry && entry.kind === current?.kind) return mergeValues(entry, current, changed)
  return changed('kind') || changed('systemPrompt') ? entry : current
}

function mergeBuiltin(
  entry: DeclaredBuiltin | null,
  current: DeclaredBuiltin | null,
  changed: Changed,
): DeclaredBuiltin | null {
  if (!entry || !current) return changed('systemPrompt') ? entry : current
  const servers = mergeValues(entry.mcpServers ?? {}, current.mcpServers ?? {}, (name) => changed(serverKey(name)))
  return { ...mergeValues(entry, current, changed), mcpServers: servers }
}

/** Returns undefined for a schedule that was removed since, and whose entry has not changed. */
function mergeSchedule(
  entry: DeclaredSchedule,
  last?: JsonObject,
  current?: DeclaredSchedule,
): DeclaredSchedule | undefined {
  const values = scheduleValues(entry)
  if (!current) return isEqual(last, values) ? undefined : entry
  const changed = changesBetween(last, values)
  return {
    ...mergeValues(entry, current, changed),
    path: entry.path,
    timing: mergeValues(entry.timing, current.timing, (key) =>
      // A schedule has one kind of timing, so all four come from the same side.
      key === 'timezone' ? changed(key) : TIMING_KINDS.some(changed),
    ),
    policies: mergeValues(entry.policies, current.policies, changed),
  }
}

function changesBetween(last: JsonObject | undefined, values: JsonObject): Changed {
  return (key) => !isEqual(last?.[key], values[key])
}

function mergeValues<Values extends object>(entry: Values, current: Values, changed: Changed): Values {
  const keys = union(Object.keys(entry), Object.keys(current)) as (keyof Values & string)[]
  const pairs = keys.map((key) => [key, (changed(key) ? entry : current)[key]])
  return Object.fromEntries(pairs.filter(([, value]) => value !== undefined))
}

/**
 * Stands in for a record that was never kept, so that nothing is removed, and no value that a person may have set is
 * replaced. Only a start can have set an MCP server, or a schedule that no person has saved, so those follow the file.
 */
export function presumeRecord(file: DeclaredAgent[], stored: StoredAgent[]): FileRecord {
  const declared = new Map(stored.filter((agent) => agent.declared).map((agent) => [agent.slug, agent]))
  const record: FileRecord = new Map()
  for (const entry of file) {
    const current = declared.get(entry.slug)
    if (!current) continue
    const set = agentValues(current)
    const values = pickBy(agentValues(entry), (_, key) => key in set && !key.startsWith(serverKey('')))
    const had = byName(current.schedules)
    const schedules = [...byName(entry.schedules)].flatMap(([name, written]): [string, JsonObject][] => {
      const schedule = had.get(name)
      return schedule ? [[name, scheduleValues(schedule.savedByPerson ? written : schedule)]] : []
    })
    record.set(entry.slug, { values, schedules: new Map(schedules) })
  }
  return record
}
