import { attempt, isPlainObject } from 'es-toolkit'
import type { JsonObject } from '@/lib/base/schemas'
import type { Web } from '@/lib/net/web'
import type { Connection } from '@/lib/subjects/providers/connection'
import { faultInBody, faultOfStatus, ProviderFault } from './fault'

/** A line of server-sent events begins with `data`, `event`, `id`, `retry`, or the colon of a comment. */
const STARTS_LIKE_EVENTS = /^[deir:]/

/** Sends a request to the provider, with the query of its base URL. An error status throws a `ProviderFault`. */
export async function send(web: Web, connection: Connection, address: string, init: RequestInit): Promise<Response> {
  const url = new URL(address)
  for (const [name, value] of new URL(connection.baseUrl).searchParams) url.searchParams.set(name, value)
  // The address that Azure's portal shows ends in a dated version, which its v1 API refuses.
  if (url.pathname.includes('/openai/v1/') && /^\d{4}-/.test(url.searchParams.get('api-version') ?? '')) {
    url.searchParams.delete('api-version')
  }
  const response = await web.fetch(url, init)
  if (!response.ok) throw faultOfStatus(response, parseJson(await response.text().catch(() => '')))
  return response
}

/** Reads a whole body, and throws a `ProviderFault` if it is an error or no JSON. */
export async function readJson(response: Response): Promise<unknown> {
  const body = parseJson(await response.text())
  const fault = body === undefined ? new ProviderFault('unreadable', 'lasting') : faultInBody(body)
  if (fault) throw fault
  return body
}

/** Tells events from a whole body by the first bytes, since servers that ignore `stream` often mislabel what they send. */
export async function sniff(response: Response): Promise<{ isStream: boolean; response: Response }> {
  if (!response.body) return { isStream: false, response }
  const reader = response.body.getReader()
  const decoder = new TextDecoder()
  let first = await reader.read()
  // Blank lines keep a connection open while the model thinks.
  while (first.value && !decoder.decode(first.value).trim()) first = await reader.read()
  const body = new ReadableStream<Uint8Array>({
    start: (controller) => first.value && controller.enqueue(first.value),
    async pull(controller) {
      const { value } = await reader.read()
      if (value) controller.enqueue(value)
      else controller.close()
    },
    cancel: (reason) => reader.cancel(reason),
  })
  const isStream = STARTS_LIKE_EVENTS.test(decoder.decode(first.value).trimStart())
  return { isStream, response: new Response(body, { headers: response.headers }) }
}

/** Merges objects at every depth, and takes null as a removal, like a JSON merge patch. */
export function withOptions(body: JsonObject, options: JsonObject): JsonObject {
  const changes = Object.entries(options).map(([name, value]) => {
    const own = body[name]
    return [name, isPlainObject(value) ? withOptions(isPlainObject(own) ? own : {}, value) : (value ?? undefined)]
  })
  return { ...body, ...Object.fromEntries(changes) }
}

export function parseJson(text: string): unknown {
  const [error, value] = attempt(() => JSON.parse(text))
  return error ? undefined : value
}
