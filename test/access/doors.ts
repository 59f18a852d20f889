import { toRequest, toRoute } from '@/lib/api/routes'
import type { JsonObject } from '@/lib/base/schemas'
import { createRuntime } from '@/lib/server/dashboard'
import type { OperationName } from '@/lib/server/runtime'
import type { TestStudio } from '../studio'
import { ENDPOINTS, type EndpointName } from './table'

/** One way in to the operations, for one caller. */
export type Door = (name: EndpointName, input: JsonObject) => Promise<Response>

export function restDoor(t: TestStudio, key: string): Door {
  return (name, input) => fetch(toRequest(t.origin, key, toRoute(ENDPOINTS[name].http), input))
}

/** What the dashboard's change and download routes call. Every success is a 200. */
export function dashboardDoor(t: TestStudio, headers: Headers, workspace: string): Door {
  const runtime = createRuntime(t.studio)
  return async (name, input) => {
    if ('open' in ENDPOINTS[name]) return runtime.download(headers, workspace, 'en', name, input)
    const result = await runtime.perform(headers, workspace, 'en', name as OperationName, input as never)
    return result.ok ? Response.json(result.value) : Response.json({ error: result.error }, { status: result.status })
  }
}
