import { isEqual, keyBy, pickBy, uniqBy } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'
import type { Catalog } from '@/lib/subjects/agents/references'
import { CONNECTION_KINDS, type Connection, type DeclaredConnection, isHidden, keyOf } from './connections'
import { STORED } from './file-schema'
import { type Fault, fault } from './problems'
import type { ChangeView } from './schemas'

export interface StoredConnection extends Connection {
  id: string
}

/** A connection as the last start read it. */
export type RecordedConnection = Omit<DeclaredConnection, 'path'>

/** A connection, with the fields that are to replace the stored ones. A new one takes them all. */
export interface WantedConnection extends DeclaredConnection {
  fields: string[]
}

/** Its `values` are only those to store. */
export interface ConnectionPlan extends Connection {
  id: string | undefined
  fields: ChangeView['fields']
}

function differing(fields: readonly string[], one: JsonObject, other: JsonObject | undefined): string[] {
  return fields.filter((field) => !isEqual(one[field], other?.[field]))
}

/** For a start: what has changed, in the file or in its variables, since the last one. */
export function changedSince(file: DeclaredConnection[], record: RecordedConnection[]): WantedConnection[] {
  const last = keyBy(record, keyOf)
  return file.flatMap((entry) => {
    const fields = differing(Object.keys(entry.values), entry.values, last[keyOf(entry)]?.values)
    const { address, secrets } = CONNECTION_KINDS[entry.kind]
    const access: string[] = [...address, ...secrets]
    // A new key comes with the file's address, so that it never goes to one that an admin has typed since.
    if (fields.some((field) => access.includes(field))) fields.push(...access)
    return fields.length > 0 ? { ...entry, fields } : []
  })
}

/** For `apply`, which never reads the environment: a reference has the value that it had at the last start. */
export function vouchedFor(file: DeclaredConnection[], record: RecordedConnection[]): WantedConnection[] {
  const last = keyBy(record, keyOf)
  return file.map((entry) => {
    const recorded = last[keyOf(entry)]
    const isSamePlace = differing(CONNECTION_KINDS[entry.kind].address, entry.values, recorded?.values).length === 0
    const values = { ...entry.values }
    for (const [field, written] of Object.entries(entry.references)) {
      values[field] = isSamePlace && isEqual(written, recorded?.references[field]) ? recorded?.values[field] : undefined
    }
    return { ...entry, values, fields: Object.keys(values) }
  })
}

/** A connection that the file does not name is left alone. */
export function planConnections(
  wanted: WantedConnection[],
  stored: StoredConnection[],
): { connections: ConnectionPlan[]; faults: Fault[] } {
  const current = keyBy(stored, keyOf)
  const faults: Fault[] = []
  const connections = wanted.flatMap(({ kind, name, path, fields, values: written }) => {
    const before = current[keyOf({ kind, name })]
    const given = Object.entries(written).filter(([field]) => !before || fields.includes(field))
    const isKept = (field: string): boolean => isHidden(field) && written[field] === STORED
    const values = { ...before?.values, ...Object.fromEntries(given.filter(([field]) => !isKept(field))) }
    const { address, secrets } = CONNECTION_KINDS[kind]
    const moved = !before || differing(address, values, before.values).length > 0
    for (const [field, value] of given) {
      // A mission's secret is written as its one value.
      const place = kind === 'secret' ? path : [...path, field]
      if (value === undefined) faults.push(fault(place, 'config.stored.referenceFromApi'))
      // Otherwise an admin could learn a secret by having it sent to a server of their own.
      else if (moved && isKept(field)) faults.push(fault(place, 'config.stored.noSuchSecret', { field }))
    }
    const changed = differing(Object.keys(values), values, before?.values)
    if (changed.length === 0) return []
    const stores = (field: string): boolean =>
      changed.includes(field) || (moved && secrets.some((key) => key === field))
    return {
      kind,
      name: before?.name ?? name,
      id: before?.id,
      values: pickBy(values, (_, field) => stores(String(field))),
      fields: changed
        .filter((field) => before || isSet(values[field]))
        .map((field) => ({ field, from: shown(field, before?.values, STORED), to: shown(field, values, 'new') })),
    }
  })
  return { connections, faults }
}

export function isSet(value: unknown): boolean {
  return value !== null && value !== undefined && !isEqual(value, {})
}

/** A field's value, or this word in place of a secret. */
export function shown(field: string, values: JsonObject | undefined, word: string): unknown {
  if (!isSet(values?.[field])) return null
  return isHidden(field) ? word : values?.[field]
}

/** The catalog as it will be. The tools of a server at a new address are not known. */
export function withConnections(catalog: Catalog, plans: ConnectionPlan[]): Catalog {
  const added = plans.filter(({ kind, id }) => kind === 'provider' && !id).map(({ name }) => name)
  const moved = plans.filter(({ values }) => 'url' in values).map(({ name }) => ({ name, tools: null }))
  return {
    ...catalog,
    providers: [...catalog.providers, ...added],
    toolServers: uniqBy([...moved, ...catalog.toolServers], ({ name }) => name),
  }
}
