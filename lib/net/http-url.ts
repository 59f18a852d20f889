import { isIP } from 'node:net'
import { isForbiddenAddress } from './address-guard'

export type UrlProblem = 'notHttp' | 'credentials' | 'addressRefused'

/** Refuses at once an address that could never be called. A name is checked on every call, once it is resolved. */
export function readHttpUrl(text: string, refusal: (problem: UrlProblem) => Error): URL {
  const url = URL.parse(text)
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') throw refusal('notHttp')
  if (url.username || url.password) throw refusal('credentials')
  const address = url.hostname.replace(/^\[|\]$/g, '')
  if (isIP(address) && isForbiddenAddress(address)) throw refusal('addressRefused')
  return url
}
