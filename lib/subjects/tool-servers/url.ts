import { invalid } from '@/lib/base/errors'
import { readHttpUrl } from '@/lib/net/http-url'

/** Stands for a value in an address's query. */
export const HIDDEN = '…'

export function readUrl(text: string): URL {
  if (text.includes(HIDDEN)) throw invalid('url', 'toolServers.errors.hiddenQuery')
  return readHttpUrl(text, (problem) => invalid('url', `toolServers.errors.${problem}`))
}

/** A query often holds a key. */
export function shownUrl(url: string): string {
  const { origin, pathname, searchParams } = new URL(url)
  const query = [...searchParams].map(([name, value]) => (value ? `${name}=${HIDDEN}` : HIDDEN)).join('&')
  return `${origin}${pathname}${query && `?${query}`}`
}
