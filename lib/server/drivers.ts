import type { DrivenAgent, Driver, Drivers } from '@/lib/context/driver'
import { createA2aDrivers } from '@/lib/drivers/a2a/driver'
import { type BuiltinStudio, createBuiltinDrivers } from '@/lib/drivers/builtin/driver'
import { createEndpointLink } from '@/lib/drivers/endpoint/link'
import { createHttpDriver } from '@/lib/drivers/http/driver'
import { createRemoteDriver } from '@/lib/drivers/supervaizer/driver'
import { createRemoteLink } from '@/lib/drivers/supervaizer/link'
import type { SignerStudio } from '@/lib/drivers/supervaizer/signer'
import type { RecorderStudio } from '@/lib/workflows/execution/recorder'

export type DriverStudio = RecorderStudio & SignerStudio & BuiltinStudio

/** Takes a getter because the drivers are themselves part of the Studio that they use. */
export function createDrivers(getStudio: () => DriverStudio): Drivers {
  const link = createRemoteLink(getStudio)
  const builtinDriverOf = createBuiltinDrivers(getStudio)
  const endpoints = createEndpointLink(getStudio)
  const byKind: Record<DrivenAgent['kind'], (agent: DrivenAgent) => Driver> = {
    remote: (agent) => createRemoteDriver(link, agent),
    builtin: (agent) => builtinDriverOf(agent.id),
    a2a: createA2aDrivers(endpoints),
    http: (agent) => createHttpDriver(endpoints, agent),
  }
  return {
    of: (agent) => byKind[agent.kind](agent),
    async close() {
      await Promise.all([link.close(), endpoints.outbound.close()])
    },
  }
}
