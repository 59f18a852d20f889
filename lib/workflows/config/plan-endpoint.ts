import { isEmptyObject, isEqual, pick } from 'es-toolkit'
import type { SecretBox } from '@/lib/base/secret-box'
import type { Agent } from '@/lib/db/client'
import {
  type Endpoint,
  NEVER_CALLED,
  newEndpointKeys,
  openEndpoint,
  sealEndpoint,
  standingOf,
  URL_FIELDS,
} from '@/lib/subjects/agents/endpoint'
import type { DeclaredEndpoint } from './endpoints'
import { STORED } from './file-schema'
import { type Fault, fault, type Path } from './problems'

/** An entry's access, with `stored` and references replaced by what Studio holds. */
interface Resolved extends Pick<Endpoint, 'url' | 'headers' | 'references'> {
  origin: string | null
  held: Endpoint | undefined
  moved: boolean
}

function resolve(secrets: SecretBox, { kind, access }: DeclaredEndpoint, stored: Agent | undefined): Resolved {
  const held = stored?.kind === kind ? openEndpoint(secrets, stored) : undefined
  const url = access.url === STORED ? (held?.url ?? '') : access.url
  const origin = access.origin ?? URL.parse(url)?.origin ?? null
  const written = typeof access.headers === 'object' ? access.headers : undefined
  const headers = written ?? held?.headers ?? {}
  const { references } = (written ? access : held) ?? {}
  return { url, headers, references, origin, held, moved: url !== held?.url || origin !== stored?.address }
}

/** Stored headers never go to a new address, where whoever applies the file could read them. */
export function* endpointFaults(
  secrets: SecretBox,
  path: Path,
  entry: DeclaredEndpoint,
  stored: Agent | undefined,
): Generator<Fault> {
  const { kind, access } = entry
  const { url, headers, held, moved } = resolve(secrets, entry, stored)
  const missing = (field: string): Fault => fault([...path, kind, field], 'config.stored.noSuchSecret', { field })
  if (!url) yield missing(URL_FIELDS[kind])
  if (access.headers === STORED && moved && (!held || !isEmptyObject(headers))) yield missing('headers')
  if (access.headers === undefined && (moved || !isEqual(access.references, held?.references))) {
    yield fault([...path, kind, 'headers'], 'config.stored.referenceFromApi')
  }
}

export function endpointState(secrets: SecretBox, entry: DeclaredEndpoint, stored: Agent | undefined): Partial<Agent> {
  const { origin, held, moved, ...access } = resolve(secrets, entry, stored)
  // Sealing gives another text each time, so an endpoint that has not changed keeps the one that it has.
  const isSame = held && (['url', 'headers', 'references'] as const).every((key) => isEqual(held[key], access[key]))
  const staysRefused = !moved && stored?.unschedulableReason === 'supervaizer'
  return {
    ...pick(entry, ['kind', 'scheduledStart', 'honoursKey', 'description', 'timeoutSeconds']),
    definition: null,
    address: origin,
    sealedEndpoint: isSame
      ? stored?.sealedEndpoint
      : sealEndpoint(secrets, { ...(held ?? newEndpointKeys()), ...access }),
    ...(!staysRefused && standingOf(entry.scheduledStart)),
    ...(moved && NEVER_CALLED),
  }
}

/** A stored agent as an entry that would change nothing. */
export function endpointEntry({ kind, address, ...agent }: Agent): DeclaredEndpoint | null {
  if (kind !== 'a2a' && kind !== 'http') return null
  return {
    ...pick(agent, ['scheduledStart', 'honoursKey', 'description', 'timeoutSeconds']),
    kind,
    access: { url: STORED, headers: STORED, origin: (kind === 'a2a' && address) || undefined },
  }
}
