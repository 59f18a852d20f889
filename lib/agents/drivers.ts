import type { Studio } from '@/lib/core/studio'
import type { Drivers } from './driver'
import { createRemoteDriver } from './remote-driver'
import { createRemoteLink } from './remote-link'

/** Takes a getter because the drivers are themselves part of the Studio that they use. */
export function createDrivers(getStudio: () => Studio): Drivers {
  const link = createRemoteLink(getStudio)
  return {
    of: (agent) => createRemoteDriver(link, agent),
    close: link.close,
  }
}
