import { lookup } from 'node:dns/promises'
import { Agent, buildConnector, type Dispatcher, Pool } from 'undici'
import { SECOND } from '@/lib/base/time'
import { guardConnector, guardLookup, guardProxied } from './address-guard'
import { readProxies } from './proxies'
import { createProxyAgent, type PoolFactory } from './proxy-agent'

const CONNECT_TIMEOUT_MS = 10 * SECOND

/** Connects to addresses that others supply, directly or through the environment's proxies, but to no forbidden one. */
export function createGuardedAgent(options: Pool.Options): Dispatcher {
  const connect = guardConnector(buildConnector({ timeout: CONNECT_TIMEOUT_MS, lookup: guardLookup(lookup) }))
  // undici passes no options to the pool of a plain http proxy, so this factory adds them.
  const factory: PoolFactory = (origin, given) => new Pool(origin, { ...options, ...given })
  const proxies = readProxies()
  if (!proxies) return new Agent({ connect, factory })
  return createProxyAgent(proxies, { connect, factory }).compose(guardProxied(lookup))
}
