import { invalid } from '@/lib/base/errors'
import type { MessageKey } from '@/lib/base/phrase'
import { readHttpUrl } from '@/lib/net/http-url'

/** Stands for a value in an address's query. */
const HIDDEN = '…'

/** Reads an address that is shown with its query hidden. `notHttp` says what kind of address the field takes. */
export function readUrl(text: string, field = 'url', notHttp: MessageKey = 'toolServers.errors.notHttp'): URL {
  if (text.includes(HIDDEN)) throw invalid(field, 'toolServers.errors.hiddenQuery')
  return readHttpUrl(text, (problem) =>
    invalid(field, problem === 'notHttp' ? notHttp : `toolServers.errors.${problem}`),
  )
}

/** A query often holds a key. */
export function shownUrl(url: string): string {
  const { origin, pathname, searchParams } = new URL(url)
  const query = [...searchParams].map(([name, value]) => (value ? `${name}=${HIDDEN}` : HIDDEN)).join('&')
  return `${origin}${pathname}${query && `?${query}`}`
}
