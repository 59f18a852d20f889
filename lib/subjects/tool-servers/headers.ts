import { invalid } from '@/lib/base/errors'

const MAX_HEADERS = 20

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]{1,100}$/
const HEADER_VALUE = /^[\t\x20-\x7e]+$/
/** HTTP and MCP set these themselves. */
const RESERVED_NAME =
  /^(host|connection|keep-alive|upgrade|expect|transfer-encoding|content-(length|type)|mcp-(session-id|protocol-version|method|name))$/i

/** Refuses at once what could never be sent. A refusal quotes no name that is not one, since it may be a pasted key. */
export function readHeaders(typed: Record<string, string>): Record<string, string> {
  const headers = Object.entries(typed).map(([name, value]) => [name.trim(), value] as const)
  if (headers.length > MAX_HEADERS) throw invalid('headers', 'toolServers.errors.tooManyHeaders', { most: MAX_HEADERS })
  const seen = new Set<string>()
  for (const [name, value] of headers) {
    if (!HEADER_NAME.test(name)) throw invalid('headers', 'toolServers.errors.headerName')
    if (RESERVED_NAME.test(name)) throw invalid('headers', 'toolServers.errors.headerReserved', { name })
    if (seen.has(name.toLowerCase())) throw invalid('headers', 'toolServers.errors.headerTwice', { name })
    if (!HEADER_VALUE.test(value)) throw invalid('headers', 'toolServers.errors.headerValue', { name })
    seen.add(name.toLowerCase())
  }
  return Object.fromEntries(headers)
}
