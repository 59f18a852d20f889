import { lookup } from 'node:dns/promises'
import { isIP } from 'node:net'
import { memoize, withTimeout } from 'es-toolkit'
import ipaddr from 'ipaddr.js'
import { SECOND } from '@/lib/base/time'

const LOOKUP_TIMEOUT_MS = 2 * SECOND
const THIS_MACHINE = 'localhost'

type Resolve = (host: string) => Promise<string[]>

const resolveByDns: Resolve = (host) =>
  withTimeout(async () => (await lookup(host, { all: true })).map(({ address }) => address), LOOKUP_TIMEOUT_MS)

/**
 * Makes a test of whether an address lies at or under a base address, however either is spelt. It looks each name up
 * once, and connects to nothing.
 */
export function createAddressMatcher(resolve = resolveByDns): (address: URL, base: URL) => Promise<boolean> {
  const machinesOf = memoize(async (host: string) => {
    if (host === THIS_MACHINE || host.endsWith(`.${THIS_MACHINE}`)) return [THIS_MACHINE]
    return (isIP(host) ? [host] : await resolve(host).catch(() => [])).map(machineOf)
  })

  return async (address, base) => {
    // Two addresses without a port count as one server, which usually answers both http and https.
    if (address.port !== base.port && portOf(address) !== portOf(base)) return false
    if (!pathOf(address).startsWith(pathOf(base))) return false
    const [one, other] = [hostOf(address), hostOf(base)]
    if (one === other) return true
    // On the standard ports, one proxy commonly serves unrelated sites under different names.
    if (!address.port && !isIP(one) && !isIP(other)) return false
    const [ones, others] = await Promise.all([machinesOf(one), machinesOf(other)])
    return ones.some((machine) => others.includes(machine))
  }
}

function portOf({ port, protocol }: URL): string {
  return port || (protocol === 'https:' ? '443' : '80')
}

function hostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|[\].]$/g, '')
}

function pathOf({ pathname }: URL): string {
  const decoded = pathname.replace(/%([0-7][0-9a-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
  return `${decoded}/`.replace(/\/+/g, '/').toLowerCase()
}

function machineOf(text: string): string {
  const address = ipaddr.process(text)
  return ['loopback', 'unspecified'].includes(address.range()) ? THIS_MACHINE : address.toNormalizedString()
}
