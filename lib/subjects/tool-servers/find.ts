import type { Actor } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import type { SecretBox } from '@/lib/base/secret-box'
import type { ToolServer, Tx } from '@/lib/db/client'
import type { OAuthClient } from './schemas'

/** What a connection needs of a row. */
export type ToolServerRow = Omit<ToolServer, 'tools'>

export interface Endpoint {
  url: string
  headers: Record<string, string>
}

export async function findToolServer(tx: Tx, { workspaceId }: Actor, id: string): Promise<ToolServer> {
  const server = await tx.toolServer.findFirst({ where: { id, workspaceId } })
  if (!server) throw new StudioError('not_found', 'toolServers.errors.notFound')
  return server
}

export async function lockToolServer(tx: Tx, actor: Actor, id: string): Promise<ToolServer> {
  await tx.$executeRaw`
    SELECT FROM tool_servers WHERE id = ${id}::uuid AND "workspaceId" = ${actor.workspaceId}::uuid FOR UPDATE`
  return findToolServer(tx, actor, id)
}

export async function findToolServersByName(tx: Tx, workspaceId: string, names: string[]): Promise<ToolServerRow[]> {
  if (names.length === 0) return []
  return tx.toolServer.findMany({ where: { workspaceId, name: { in: names } }, omit: { tools: true } })
}

/** Show, log and audit nothing of it but the host and the headers' names. */
export function openEndpoint(secrets: SecretBox, { sealedUrl, sealedHeaders }: ToolServerRow): Endpoint {
  return { url: secrets.open(sealedUrl), headers: JSON.parse(secrets.open(sealedHeaders)) }
}

/** `issuer` is the authorisation server that first accepted the client. Its secret goes to no other. */
export function openClient(
  secrets: SecretBox,
  { sealedClient }: ToolServerRow,
): (OAuthClient & { issuer?: string }) | null {
  return sealedClient ? JSON.parse(secrets.open(sealedClient)) : null
}

export function allowedToolsOf({ allowedTools }: ToolServerRow): string[] | null {
  return allowedTools as string[] | null
}
