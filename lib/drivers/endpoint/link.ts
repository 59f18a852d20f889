import { attempt } from 'es-toolkit'
import { LRUCache } from 'lru-cache'
import type { DrivenAgent } from '@/lib/context/driver'
import type { Studio } from '@/lib/context/studio'
import { createOutbound, type Outbound } from '@/lib/net/outbound'
import { type Endpoint, openEndpoint } from '@/lib/subjects/agents/endpoint'

export const MAX_CACHED_ENDPOINTS = 10_000
export const MAX_ANSWER_BYTES = 8 * 1024 * 1024

/** What the A2A and HTTP drivers share: guarded connections, and each agent's address and credentials. */
export interface EndpointLink {
  studio(): Pick<Studio, 'settings' | 'clock'>
  outbound: Outbound
  /** Null when what is stored cannot be read. */
  open(agent: DrivenAgent): Endpoint | null
}

export function createEndpointLink(getStudio: () => Studio): EndpointLink {
  const endpoints = new LRUCache<string, Endpoint>({
    max: MAX_CACHED_ENDPOINTS,
    memoMethod: (sealedEndpoint) => openEndpoint(getStudio().secrets, { sealedEndpoint }),
  })
  return {
    studio: getStudio,
    outbound: createOutbound(),
    open(agent) {
      const [err, endpoint] = attempt(() => endpoints.memo(agent.sealedEndpoint ?? ''))
      if (err) getStudio().log.error({ err, agentId: agent.id }, "The agent's stored address cannot be read")
      return endpoint
    },
  }
}
