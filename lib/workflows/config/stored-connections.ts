import { mapValues, omit, pickBy } from 'es-toolkit'
import type { Actor } from '@/lib/base/actor'
import type { JsonObject } from '@/lib/base/schemas'
import type { SecretBox } from '@/lib/base/secret-box'
import type { Commit } from '@/lib/context/creation'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'
import { createProvider, editProvider } from '@/lib/subjects/providers/providers'
import { allowedToolsOf, openClient, openEndpoint } from '@/lib/subjects/tool-servers/find'
import { addToolServer, editToolServer } from '@/lib/subjects/tool-servers/tool-servers'
import { CONNECTION_KINDS } from './connections'
import { STORED } from './file-schema'
import { type ConnectionPlan, isSet, type StoredConnection, shown } from './plan-connections'
import { isSecret, loadSecrets } from './secrets'

export async function loadConnections(tx: Tx, secrets: SecretBox, workspaceId: string): Promise<StoredConnection[]> {
  const all = { where: { workspaceId }, orderBy: { name: 'asc' } } as const
  const providers = await tx.provider.findMany(all)
  const toolServers = await tx.toolServer.findMany({ ...all, omit: { tools: true } })
  return [
    ...providers.map(({ id, name, kind, baseUrl, sealedKey, options, prices }): StoredConnection => {
      const apiKey = sealedKey && secrets.open(sealedKey)
      return { kind: 'provider', id, name, values: { kind, baseUrl, apiKey, options, prices } }
    }),
    ...toolServers.map((server): StoredConnection => {
      const client = openClient(secrets, server)
      const oauthClient = client && omit(client, ['issuer'])
      const values = { ...openEndpoint(secrets, server), oauthClient, allowedTools: allowedToolsOf(server) }
      return { kind: 'toolServer', id: server.id, name: server.name, values }
    }),
    ...(await loadSecrets(tx, secrets, workspaceId)),
  ]
}

/** The values were read by the API's own rules, and are stored and audited by its own functions. */
export async function storeConnections(studio: Studio, tx: Tx, actor: Actor, plans: ConnectionPlan[]): Promise<void> {
  const commit: Commit = (create) => create(tx)
  for (const { kind, id, name, values } of plans.filter((plan) => !isSecret(plan))) {
    if (id) await (kind === 'provider' ? editProvider : editToolServer)(studio, tx, actor, { id, ...values })
    else
      await (kind === 'provider' ? createProvider : addToolServer)(studio, actor, { name, ...values } as never, commit)
  }
}

/** The lists of an export, with no secret. An empty one is left out. */
export function connectionEntries(stored: StoredConnection[]): JsonObject {
  const lists = Object.entries(omit(CONNECTION_KINDS, ['secret'])).map(([kind, { list }]) => {
    const entries = stored
      .filter((connection) => connection.kind === kind)
      .map(({ name, values }) => ({
        name,
        ...mapValues(pickBy(values, isSet), (_, field) => shown(String(field), values, STORED)),
      }))
    return [list, entries.length > 0 ? entries : undefined]
  })
  return Object.fromEntries(lists)
}
