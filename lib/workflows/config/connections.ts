import { attempt, mapValues, pick } from 'es-toolkit'
import { z } from 'zod'
import { StudioError } from '@/lib/base/errors'
import { parseInput } from '@/lib/base/input'
import type { JsonObject } from '@/lib/base/schemas'
import { referencesIn, resolveReferences } from '@/lib/subjects/agents/builtin-definition'
import { nameKey } from '@/lib/subjects/missions/names'
import { checkOptions, checkPrices, readApiKey, readBaseUrl } from '@/lib/subjects/providers/input'
import { secretNameSchema, secretValueSchema } from '@/lib/subjects/secrets/schemas'
import { readHeaders } from '@/lib/subjects/tool-servers/headers'
import { readUrl } from '@/lib/subjects/tool-servers/url'
import { type ConfigFile, STORED } from './file-schema'
import { unescapeReferences } from './literal'
import { type Fault, fault, fold, type Path } from './problems'
import type { Circumstances } from './rules'

// A connection is a provider or a tool server. A file treats the two alike, since each is an address with secrets, and
// treats a mission's secret as one that has no address.

export const CONNECTION_KINDS = {
  provider: { list: 'providers', address: ['kind', 'baseUrl'], secrets: ['apiKey'] },
  toolServer: { list: 'toolServers', address: ['url'], secrets: ['headers', 'oauthClient'] },
  secret: { list: 'missions', address: [], secrets: ['value'] },
} as const

type ConnectionKind = keyof typeof CONNECTION_KINDS

export interface Connection {
  kind: ConnectionKind
  name: string
  /** By field. They hold secrets, so they must reach no answer or log. */
  values: JsonObject
}

export interface DeclaredConnection extends Connection {
  path: Path
  /** The secrets that refer to the environment, as they are written. Only a start fills them in, in `values`. */
  references: JsonObject
}

type Entry = NonNullable<ConfigFile['providers' | 'toolServers']>[number]
type Readers = Record<string, () => unknown>

export function keyOf({ kind, name }: Pick<Connection, 'kind' | 'name'>): string {
  return `${kind} ${kind === 'secret' ? nameKey(name) : fold(name)}`
}

export function secretAddress(mission: string, name: string): string {
  return `${mission}/${name}`
}

export function missionOfSecret({ name }: Pick<Connection, 'name'>): string {
  return name.slice(0, name.lastIndexOf('/'))
}

export function nameOfSecret({ name }: Pick<Connection, 'name'>): string {
  return name.slice(name.lastIndexOf('/') + 1)
}

/** Admins can read every other field of a connection, so no other may hold a variable's value. */
export function takesReferences([list, , field, part]: Path): boolean {
  if (list === 'missions') return field === 'secrets'
  if (list === 'providers') return field === 'apiKey'
  if (list === 'agents') return (field === 'a2a' || field === 'http') && part === 'headers'
  return list === 'toolServers' && (field === 'headers' || (field === 'oauthClient' && part === 'clientSecret'))
}

/** Some services put a key in a tool server's address. */
export function isHidden(field: string): boolean {
  return field === 'url' || Object.values(CONNECTION_KINDS).some(({ secrets }) => secrets.some((key) => key === field))
}

/** Reads each entry by the rules of the API, with every default written out. Its references must be set. */
export function declareConnections(
  file: ConfigFile,
  { env }: Circumstances,
): { connections: DeclaredConnection[]; faults: Fault[] } {
  const faults: Fault[] = []

  function declare(kind: ConnectionKind, written: Entry, index: number): DeclaredConnection {
    const { list, secrets: names } = CONNECTION_KINDS[kind]
    const path = [list, index]
    const secrets = pick(written as JsonObject, names)
    const referring = names.filter((name) => referencesIn(JSON.stringify(secrets[name] ?? null)).length > 0)
    // Admins can change the stored address, and would then be sent the variable's value.
    if (referring.length > 0 && 'url' in written && written.url === STORED) {
      faults.push(fault([...path, 'url'], 'config.rule.referenceNeedsUrl'))
    }
    const filled = env ? resolveReferences(secrets, env) : unescapeReferences(secrets)
    const entry = { ...unescapeReferences(written), ...filled } as Entry
    const values = mapValues(readersOf(entry), (read, field) => {
      if (isHidden(field) && (written as JsonObject)[field] === STORED) return STORED
      const [error, value] = attempt(read)
      if (error instanceof StudioError) faults.push(fault([...path, field], error.key, error.details.values))
      else if (error) throw error
      return value
    })
    return { kind, name: entry.name, path, values, references: pick(secrets, referring) }
  }

  function declareSecret(mission: string, name: string, written: string, path: Path): DeclaredConnection[] {
    const references = referencesIn(written).length > 0 ? { value: written } : {}
    const filled = env ? resolveReferences(written, env) : unescapeReferences(written)
    const isKnown = written !== STORED && (env || !references.value)
    const schema = z.object({ name: secretNameSchema, value: isKnown ? secretValueSchema : z.string() })
    const [error, read] = attempt(() => parseInput(schema, { name, value: filled }))
    if (read) {
      return [
        { kind: 'secret', name: secretAddress(mission, read.name), path, values: { value: read.value }, references },
      ]
    }
    if (!(error instanceof StudioError)) throw error
    faults.push(fault(path, error.key, error.details.values))
    return []
  }

  const secrets = (file.missions ?? []).flatMap(({ name: mission, secrets: named }, index) =>
    Object.entries(named ?? {}).flatMap(([name, written]) =>
      declareSecret(unescapeReferences(mission), name, written, ['missions', index, 'secrets', name]),
    ),
  )
  const seen = new Set<string>()
  for (const secret of secrets) {
    if (seen.has(secret.name)) faults.push(fault(secret.path, 'config.rule.nameTwice', { name: nameOfSecret(secret) }))
    seen.add(secret.name)
  }

  const connections = [
    ...secrets,
    ...(file.providers ?? []).map((entry, index) => declare('provider', entry, index)),
    ...(file.toolServers ?? []).map((entry, index) => declare('toolServer', entry, index)),
  ]
  return { connections, faults }
}

function readersOf(entry: Entry): Readers {
  if ('kind' in entry) {
    return {
      kind: () => entry.kind,
      baseUrl: () => readBaseUrl(entry.kind, entry.baseUrl),
      apiKey: () => readApiKey(entry.apiKey?.trim()),
      options: () => checkOptions(entry.options ?? {}),
      prices: () => checkPrices(entry.prices ?? {}),
    }
  }
  return {
    url: () => readUrl(entry.url).href,
    headers: () => readHeaders(mapValues((entry.headers ?? {}) as Record<string, string>, (value) => value.trim())),
    oauthClient: () => entry.oauthClient ?? null,
    allowedTools: () => entry.allowedTools ?? null,
  }
}
