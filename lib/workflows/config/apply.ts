import { isEqual } from 'es-toolkit'
import type { z } from 'zod'
import { type Actor, requireAdmin } from '@/lib/base/actor'
import type { Studio } from '@/lib/context/studio'
import { vouchedFor } from './plan-connections'
import { readConfig } from './read'
import { reconcile } from './reconcile'
import type { ApplyResult, applyConfigSchema } from './schemas'
import { loadConnectionRecord, loadRecord, serverKey } from './start-file'

type Request = z.output<typeof applyConfigSchema>

/** Makes the actor's workspace match the file. */
export async function applyConfig(studio: Studio, actor: Actor, { yaml, ...consent }: Request): Promise<ApplyResult> {
  requireAdmin(actor)
  const config = readConfig(yaml, { now: studio.clock.now() }, actor.locale)
  return reconcile(studio, actor, config, consent, async (tx) => {
    const record = await loadRecord(tx, studio.secrets, actor.workspaceId)
    return {
      entries: config.agents,
      currency: config.currency,
      caps: config.caps,
      connections: vouchedFor(config.connections, await loadConnectionRecord(tx, studio.secrets, actor.workspaceId)),
      // The host has vouched for the servers of its own file, so one that was removed by mistake can be put back.
      mayDeclareServer: (slug, name, server) => isEqual(server, record?.get(slug)?.values[serverKey(name)]),
    }
  })
}
