import { attempt, mapValues } from 'es-toolkit'
import { StudioError } from '@/lib/base/errors'
import { DEFAULT_TIMEOUT_SECONDS } from '@/lib/protocol/job'
import { referencesIn, resolveReferences } from '@/lib/subjects/agents/builtin-definition'
import { readEndpointHeaders, readEndpointUrl, URL_FIELDS } from '@/lib/subjects/agents/endpoint'
import type { EndpointKind } from '@/lib/subjects/agents/endpoint-schemas'
import { type AgentEntry, STORED } from './file-schema'
import { unescapeReferences } from './literal'
import { type Fault, fault, type Path } from './problems'

type Headers = Record<string, string>

/** The entry of an A2A or HTTP agent. */
export interface DeclaredEndpoint {
  kind: EndpointKind
  /** It holds secrets, so it must reach no answer or log. */
  access: {
    url: string
    /** Absent when they refer to the environment, which only a start reads. */
    headers?: Headers | typeof STORED
    /** The headers as they are written, if they refer to the environment. */
    references?: Headers
    origin?: string
  }
  scheduledStart: boolean
  honoursKey: boolean
  description: string
  timeoutSeconds: number
}

/** Reads an entry by the rules of the API, and adds what it breaks to `faults`. Its references must be set. */
export function declareEndpoint(
  entry: AgentEntry,
  path: Path,
  env: Record<string, string | undefined> | undefined,
  faults: Fault[],
): DeclaredEndpoint | null {
  const { a2a, http, scheduledStart = false, description = '', timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = entry
  const typedUrl = a2a?.cardUrl ?? http?.url
  if (typedUrl === undefined) return null
  const kind = a2a ? 'a2a' : 'http'

  function read<Value>(field: string, reader: (field: string) => Value): Value | undefined {
    const [error, value] = attempt(() => reader(field))
    if (error instanceof StudioError) faults.push(fault([...path, kind, field], error.key, error.details.values))
    else if (error) throw error
    return value ?? undefined
  }

  const written = (a2a ?? http)?.headers ?? {}
  const references = written !== STORED && referencesIn(JSON.stringify(written)).length > 0 ? written : undefined
  if (references && typedUrl === STORED) {
    faults.push(fault([...path, kind, URL_FIELDS[kind]], 'config.rule.referenceNeedsUrl'))
  }

  function readHeaders(field: string): Headers | typeof STORED | undefined {
    if (written === STORED) return STORED
    const filled = env ? resolveReferences(written, env) : unescapeReferences(written)
    const headers = readEndpointHeaders(
      mapValues(filled, (value) => value.trim()),
      field,
    )
    return references && !env ? undefined : headers
  }

  const readUrl = (field: string): string => readEndpointUrl(unescapeReferences(typedUrl), field).href
  const access = {
    url: typedUrl === STORED ? STORED : (read(URL_FIELDS[kind], readUrl) ?? ''),
    headers: read('headers', readHeaders),
    references,
    origin: read('origin', (field) => a2a?.origin && readEndpointUrl(a2a.origin, field).origin),
  }
  const honoursKey = http?.honoursKey ?? false
  return { kind, access, scheduledStart, honoursKey, description: unescapeReferences(description), timeoutSeconds }
}
