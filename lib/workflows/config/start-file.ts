import { isEqual, isNil, mapKeys, omitBy } from 'es-toolkit'
import type { Currency } from '@/lib/base/currency'
import type { JsonObject } from '@/lib/base/schemas'
import type { SecretBox } from '@/lib/base/secret-box'
import type { Tx } from '@/lib/db/client'
import { DEFAULT_TIMEOUT_SECONDS } from '@/lib/protocol/job'
import { DEFAULT_POLICIES } from '@/lib/subjects/schedules/policies'
import type { DeclaredCap } from './cap-entries'
import type { DeclaredAgent, DeclaredSchedule } from './declared'
import type { RecordedConnection } from './plan-connections'
import { fold } from './problems'

// The record of the file that `studio start --config` last applied. It holds the file's meaning and not its text or
// path, so a file that is moved, reordered or commented counts as unchanged. Agents' references stay unresolved.

export interface AgentRecord {
  values: JsonObject
  /** By folded name. */
  schedules: Map<string, JsonObject>
}

/** By slug. */
export type FileRecord = Map<string, AgentRecord>

type Serialised = [slug: string, values: JsonObject, schedules: [string, JsonObject][]][]

const AGENT_DEFAULTS: JsonObject = {
  approvalMode: 'none',
  approvalRequired: [],
  description: '',
  scheduledStart: false,
  honoursKey: false,
  timeoutSeconds: DEFAULT_TIMEOUT_SECONDS,
}

export function serverKey(name: string): string {
  return `mcpServers.${name}`
}

/** Defaults are left out, so writing one out is no change, and neither is a key that a later version adds. */
export function agentValues({ mission, enabled, guards, builtin, endpoint }: DeclaredAgent): JsonObject {
  const { mcpServers, ...definition } = builtin ?? {}
  const servers = mapKeys(mcpServers ?? {}, (_, name) => serverKey(name))
  return withoutDefaults({ mission, enabled, ...guards, ...definition, ...servers, ...endpoint }, AGENT_DEFAULTS)
}

export function scheduleValues({ name, timing, input, policies, calendars }: DeclaredSchedule): JsonObject {
  const lists = omitBy({ input, calendars }, (value) => Object.keys(value).length === 0)
  return withoutDefaults({ name, ...timing, ...policies, ...lists }, DEFAULT_POLICIES)
}

/** As JSON gives them back, so that they can be compared with a stored record. */
function withoutDefaults(values: JsonObject, defaults: JsonObject): JsonObject {
  return JSON.parse(JSON.stringify(omitBy(values, (value, key) => isNil(value) || isEqual(value, defaults[key]))))
}

export function recordOf(agents: DeclaredAgent[]): FileRecord {
  return new Map(
    agents.map((agent) => {
      const schedules = new Map(agent.schedules.map((schedule) => [fold(schedule.name), scheduleValues(schedule)]))
      return [agent.slug, { values: agentValues(agent), schedules }]
    }),
  )
}

/** Empty if no start has applied a file, and null if one may have, in a version that kept no record. */
export async function loadRecord(tx: Tx, secrets: SecretBox, workspaceId: string): Promise<FileRecord | null> {
  const row = await tx.startFile.findUnique({ where: { workspaceId } })
  if (!row) return new Map()
  if (!row.sealed) return null
  const agents: Serialised = JSON.parse(secrets.open(row.sealed))
  return new Map(agents.map(([slug, values, schedules]) => [slug, { values, schedules: new Map(schedules) }]))
}

export async function loadConnectionRecord(
  tx: Tx,
  secrets: SecretBox,
  workspaceId: string,
): Promise<RecordedConnection[]> {
  const row = await tx.startFile.findUnique({ where: { workspaceId }, select: { sealedConnections: true } })
  return row?.sealedConnections ? JSON.parse(secrets.open(row.sealedConnections)) : []
}

export async function storeRecord(
  tx: Tx,
  secrets: SecretBox,
  workspaceId: string,
  record: FileRecord,
  connections: RecordedConnection[],
): Promise<void> {
  const agents: Serialised = [...record].map(([slug, { values, schedules }]) => [slug, values, [...schedules]])
  const data = {
    sealed: secrets.seal(JSON.stringify(agents)),
    sealedConnections: secrets.seal(JSON.stringify(connections)),
  }
  await tx.startFile.upsert({ where: { workspaceId }, create: { workspaceId, ...data }, update: data })
}

/** Tells which of two nodes has the older file. */
export type FileVersion = { digest: string; modifiedAt: string }

/** What the file said of the workspace itself, and which file that was. */
interface SettingsRecord {
  version?: FileVersion
  currency?: Currency | null
  caps?: DeclaredCap[]
}

export async function loadSettingsRecord(tx: Tx, workspaceId: string): Promise<SettingsRecord> {
  const row = await tx.startFile.findUnique({ where: { workspaceId }, select: { settings: true } })
  return (row?.settings ?? {}) as SettingsRecord
}

/** The rest of the record must be stored already. */
export async function storeSettingsRecord(
  tx: Tx,
  workspaceId: string,
  { currency, caps, version }: SettingsRecord,
): Promise<void> {
  await tx.startFile.update({
    where: { workspaceId },
    data: { settings: { currency: currency && { ...currency }, caps, version } },
  })
}
