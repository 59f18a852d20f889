import { createBuiltinDrivers } from '@/lib/builtin/driver'
import type { Studio } from '@/lib/core/studio'
import type { Drivers } from './driver'
import { createRemoteDriver } from './remote-driver'
import { createRemoteLink } from './remote-link'

/** Takes a getter because the drivers are themselves part of the Studio that they use. */
export function createDrivers(getStudio: () => Studio): Drivers {
  const link = createRemoteLink(getStudio)
  const builtin = createBuiltinDrivers(getStudio)
  return {
    of: (agent) => (agent.kind === 'builtin' ? builtin.of(agent.id) : createRemoteDriver(link, agent)),
    async close() {
      await Promise.all([link.close(), builtin.close()])
    },
  }
}
