import type { Method } from './operation'

export interface Route {
  method: Method
  /** With `{name}` for each path parameter. */
  path: string
}

const PARAMETER = /\{(\w+)\}/g

export function toRoute(http: `${Method} /api/${string}`): Route {
  const [method, path] = http.split(' ') as [Method, string]
  return { method, path }
}

export function pathParameters(path: string): string[] {
  return [...path.matchAll(PARAMETER)].map(([, name]) => name as string)
}

export function fillPath(path: string, fill: (name: string) => string): string {
  return path.replace(PARAMETER, (_, name: string) => fill(name))
}

/** Whether the input outside the path is documented as a JSON body, and not as a query. */
export function hasBody(method: Method): boolean {
  return method !== 'GET' && method !== 'DELETE'
}

/** The request that gives an operation its input. */
export function toRequest(origin: string, apiKey: string, route: Route, input: Record<string, unknown>): Request {
  const url = new URL(
    fillPath(route.path, (name) => encodeURIComponent(String(input[name]))),
    origin,
  )
  const inPath = pathParameters(route.path)
  const rest = Object.entries(input).filter(([name, value]) => value !== undefined && !inPath.includes(name))
  const headers = { authorization: `Bearer ${apiKey}`, 'content-type': 'application/json' }
  if (hasBody(route.method)) {
    return new Request(url, { method: route.method, headers, body: JSON.stringify(Object.fromEntries(rest)) })
  }
  for (const [name, value] of rest) {
    for (const item of [value].flat()) url.searchParams.append(name, String(item))
  }
  return new Request(url, { method: route.method, headers })
}
