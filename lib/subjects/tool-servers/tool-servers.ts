import { isEqual } from 'es-toolkit'
import type { z } from 'zod'
import { type Actor, adminOnly, requireAdmin } from '@/lib/base/actor'
import { mergeEdit } from '@/lib/base/edit'
import { invalid, StudioError } from '@/lib/base/errors'
import { afterName, BY_NAME, namePosition, namePositionSchema, readCursor, toPage } from '@/lib/base/paging'
import { enforce, inWords, type Refusal } from '@/lib/base/refusal'
import type { JsonObject } from '@/lib/base/schemas'
import type { SecretBox } from '@/lib/base/secret-box'
import type { Commit } from '@/lib/context/creation'
import type { Studio } from '@/lib/context/studio'
import { Prisma, type ToolServer, type Tx } from '@/lib/db/client'
import { lockMembers } from '@/lib/subjects/access/locks'
import { type AuditVerb, audit, type Change } from '@/lib/subjects/audit/record'
import { allowedToolsOf, findToolServer, lockToolServer, openEndpoint, type ToolServerRow } from './find'
import { readHeaders } from './headers'
import {
  type createToolServerSchema,
  MAX_LISTED_TOOLS,
  MAX_TOOL_SERVERS,
  type ToolServerList,
  type ToolServerView,
  type updateToolServerSchema,
} from './schemas'
import { readUrl } from './url'
import { findUsers, viewToolServer, whyNotRemoveName } from './view'

type Edit = z.output<typeof updateToolServerSchema>

/** The page to which an authorisation server sends the admin back. */
export function redirectUrlOf({ settings }: Pick<Studio, 'settings'>, { workspaceSlug }: Actor): string {
  return `${settings.url}/w/${workspaceSlug}/settings/tool-servers/callback`
}

export function auditOf(
  { workspaceId, id, name }: ToolServerRow,
  verb: AuditVerb<'tool_server'>,
  details?: JsonObject,
): Change[] {
  return [{ workspaceId, action: `tool_server.${verb}`, subjectId: id, subjectName: name, details }]
}

export async function listToolServers(
  studio: Studio,
  actor: Actor,
  { limit, cursor }: { limit: number; cursor?: string },
): Promise<ToolServerList> {
  const { db, secrets } = studio
  const where = { workspaceId: actor.workspaceId, ...afterName(readCursor(cursor, namePositionSchema)) }
  const rows = await db.toolServer.findMany({ where, orderBy: BY_NAME, take: limit + 1 })
  const { items, nextCursor } = toPage(rows, limit, namePosition)
  const users = await findUsers(db, actor.workspaceId)
  return {
    items: items.map((server) => viewToolServer(secrets, actor, server, users.get(server.name))),
    nextCursor,
    redirectUrl: redirectUrlOf(studio, actor),
    blocked: { add: inWords(await whyNotAdd(db, actor), actor.locale) },
  }
}

export async function getToolServer(
  { db, secrets }: Studio,
  actor: Actor,
  { id }: { id: string },
): Promise<ToolServerView> {
  const server = await findToolServer(db, actor, id)
  return viewToolServer(secrets, actor, server, (await findUsers(db, actor.workspaceId)).get(server.name))
}

export function addToolServer(
  { clock, secrets }: Studio,
  actor: Actor,
  { name, url, headers = {}, oauthClient, allowedTools }: z.output<typeof createToolServerSchema>,
  commit: Commit,
): Promise<ToolServer> {
  return commit(async (tx) => {
    const { workspaceId } = actor
    await lockMembers(tx, workspaceId)
    enforce(await whyNotAdd(tx, actor))
    const { href, host } = readUrl(url)
    await requireFreeName(tx, actor, name)
    const server = await tx.toolServer.create({
      data: {
        workspaceId,
        name,
        sealedUrl: secrets.seal(href),
        sealedHeaders: secrets.seal(JSON.stringify(readHeaders(headers))),
        sealedClient: oauthClient && secrets.seal(JSON.stringify(oauthClient)),
        allowedTools: allowedTools ?? Prisma.DbNull,
        createdAt: clock.now(),
      },
    })
    await audit(tx, actor, clock.now(), auditOf(server, 'created', { host }))
    return server
  })
}

/** `accessChanged` says that the server may now answer differently, so that its tools should be read again. */
export async function editToolServer(
  { clock, secrets }: Studio,
  tx: Tx,
  actor: Actor,
  { id, base, headers, oauthClient, ...edit }: Edit,
): Promise<{ server: ToolServer; accessChanged: boolean }> {
  await lockMembers(tx, actor.workspaceId)
  const before = await lockToolServer(tx, actor, id)
  requireAdmin(actor)
  const stored = viewToolServer(secrets, actor, before)
  const { name, url, allowedTools } = mergeEdit(edit, base, stored, { allowedTools: MAX_LISTED_TOOLS })
  if (name !== undefined && name !== before.name) {
    enforce(whyNotRemoveName((await findUsers(tx, actor.workspaceId)).get(before.name)))
    await requireFreeName(tx, actor, name, id)
  }
  // The address as it is shown, with its query hidden, stands for the stored one.
  const newUrl = url === undefined || url === stored.url ? undefined : readUrl(url)
  const moved = newUrl !== undefined && newUrl.href !== openEndpoint(secrets, before).url
  if (moved) requireNewSecrets(stored, { headers, oauthClient })
  // New secrets were typed for the address that their author saw.
  if ((headers || oauthClient) && url === undefined && base?.url !== undefined && base.url !== stored.url) {
    throw new StudioError('conflict', 'toolServers.errors.movedMeanwhile', { field: 'url' })
  }
  const signedOut = moved || (oauthClient !== undefined && Boolean(oauthClient ?? before.sealedClient))
  if (signedOut) await tx.toolServerSignIn.deleteMany({ where: { toolServerId: id } })

  const server = await tx.toolServer.update({
    where: { id },
    data: {
      name,
      allowedTools: allowedTools === null ? Prisma.DbNull : allowedTools,
      sealedHeaders: headers && secrets.seal(JSON.stringify(readHeaders(headers))),
      sealedClient: oauthClient && secrets.seal(JSON.stringify(oauthClient)),
      ...(moved && { sealedUrl: secrets.seal(newUrl.href), tools: [], listedAt: null }),
      ...(signedOut && { authorization: 'none', sealedGrant: null, grantedAt: null }),
    },
  })
  const details = describeEdit(secrets, before, server)
  if (Object.keys(details).length > 0) await audit(tx, actor, clock.now(), auditOf(server, 'edited', details))
  return { server, accessChanged: signedOut || headers !== undefined }
}

export function deleteToolServer(
  { db, clock, secrets }: Studio,
  actor: Actor,
  { id }: { id: string },
): Promise<ToolServerView> {
  return db.$transaction(async (tx) => {
    // An agent is given its servers under this lock too.
    await lockMembers(tx, actor.workspaceId)
    const server = await lockToolServer(tx, actor, id)
    requireAdmin(actor)
    enforce(whyNotRemoveName((await findUsers(tx, actor.workspaceId)).get(server.name)))
    await tx.toolServer.delete({ where: { id } })
    await audit(tx, actor, clock.now(), auditOf(server, 'deleted'))
    return viewToolServer(secrets, actor, server)
  })
}

/** Otherwise an admin could read a stored secret by pointing the server at an address of their own. */
function requireNewSecrets(stored: ToolServerView, given: Pick<Edit, 'headers' | 'oauthClient'>): void {
  if (stored.headerNames.length > 0 && !given.headers) throw invalid('headers', 'toolServers.errors.headersAgain')
  if (stored.oauthClientId && given.oauthClient === undefined) {
    throw invalid('oauthClient', 'toolServers.errors.clientAgain')
  }
}

function describeEdit(secrets: SecretBox, before: ToolServer, after: ToolServer): JsonObject {
  const plain = (server: ToolServer): JsonObject => ({
    name: server.name,
    host: new URL(openEndpoint(secrets, server).url).host,
    allowedTools: allowedToolsOf(server),
  })
  const [from, to] = [plain(before), plain(after)]
  const changed = Object.keys(to).filter((field) => !isEqual(from[field], to[field]))
  return {
    ...Object.fromEntries(changed.map((field) => [field, { from: from[field], to: to[field] }])),
    ...(before.sealedUrl !== after.sealedUrl && { urlReplaced: true }),
    ...(before.sealedHeaders !== after.sealedHeaders && { headersReplaced: true }),
    ...(before.sealedClient !== after.sealedClient && { oauthClientReplaced: true }),
  }
}

async function whyNotAdd(tx: Tx, actor: Actor): Promise<Refusal> {
  const full = (await tx.toolServer.count({ where: { workspaceId: actor.workspaceId } })) >= MAX_TOOL_SERVERS
  const values = { most: MAX_TOOL_SERVERS }
  return adminOnly(actor) ?? (full ? new StudioError('conflict', 'toolServers.errors.tooMany', { values }) : null)
}

/** The members must be locked. */
async function requireFreeName(tx: Tx, { workspaceId }: Actor, name: string, exceptId?: string): Promise<void> {
  const others = await tx.toolServer.findMany({ where: { workspaceId, id: { not: exceptId } }, select: { name: true } })
  if (others.some((other) => other.name.toLowerCase() === name.toLowerCase())) {
    throw new StudioError('conflict', 'toolServers.errors.nameTaken', { field: 'name' })
  }
}
