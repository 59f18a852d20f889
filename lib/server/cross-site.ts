import type { IncomingMessage } from 'node:http'

/**
 * Whether another site made a browser send this change. Browsers say so in `Sec-Fetch-Site`, which they leave out over
 * plain HTTP, and then `Origin` tells. A request with neither is no browser's, and carries no one else's cookies.
 */
export function isCrossSite({ method, headers }: Pick<IncomingMessage, 'method' | 'headers'>, url: string): boolean {
  if (method === 'GET' || method === 'HEAD') return false
  const { origin, host, 'sec-fetch-site': site } = headers
  if (site) return site !== 'same-origin' && site !== 'none'
  return origin !== undefined && origin !== url && URL.parse(origin)?.host !== host
}
