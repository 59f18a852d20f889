import {
  AuthorizationServerMismatchError,
  extractWWWAuthenticateParams,
  InsecureTokenEndpointError,
  IssuerMismatchError,
  OAuthError,
  RegistrationRejectedError,
} from '@modelcontextprotocol/client'
import type { z } from 'zod'
import { type Actor, requireAdmin } from '@/lib/base/actor'
import { StudioError } from '@/lib/base/errors'
import type { MessageKey, PhraseValues } from '@/lib/base/phrase'
import { MINUTE } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { readHttpUrl } from '@/lib/net/http-url'
import { audit } from '@/lib/subjects/audit/record'
import { hashToken, newToken } from '@/lib/subjects/auth/tokens'
import {
  type Endpoint,
  findToolServer,
  lockToolServer,
  openClient,
  openEndpoint,
  type ToolServerRow,
} from '@/lib/subjects/tool-servers/find'
import type { finishSignInSchema } from '@/lib/subjects/tool-servers/schemas'
import { auditOf, redirectUrlOf } from '@/lib/subjects/tool-servers/tool-servers'
import { LISTING_TIMEOUT_MS } from './catalog'
import { causeOf, createMcpSession } from './mcp'
import { beginFlow, type Flow, finishFlow } from './oauth'

export const SIGN_IN_LIFETIME_MS = 15 * MINUTE

/** A flow, with the sealed settings that it began from. It is void once they change. */
type StoredFlow = Flow & Pick<ToolServerRow, 'sealedUrl' | 'sealedClient'>
type Challenge = ReturnType<typeof extractWWWAuthenticateParams>

/** The server keeps any tokens that it has until the admin comes back with new ones. */
export async function beginSignIn(studio: Studio, actor: Actor, { id }: { id: string }): Promise<{ url: string }> {
  const { db, clock, secrets } = studio
  const server = await findToolServer(db, actor, id)
  requireAdmin(actor)
  const endpoint = openEndpoint(secrets, server)
  const given = openClient(secrets, server)
  const { token: state, hash: stateHash } = newToken()
  const { scope, resourceMetadataUrl } = await readChallenge(endpoint)
  const flow = await beginFlow(
    {
      serverUrl: endpoint.url,
      redirectUrl: redirectUrlOf(studio, actor),
      state,
      scope,
      clientGiven: given !== null,
      client: given
        ? { client_id: given.clientId, client_secret: given.clientSecret, issuer: given.issuer }
        : undefined,
    },
    resourceMetadataUrl,
  ).catch(refuse)
  const { href: url } = readHttpUrl(flow.authorizationUrl ?? '', () => refusal('toolServers.signIn.badAddress'))

  const stored: StoredFlow = { ...flow, sealedUrl: server.sealedUrl, sealedClient: server.sealedClient }
  const key = { toolServerId: id, userId: String(actor.userId) }
  const data = {
    stateHash,
    sealedFlow: secrets.seal(JSON.stringify(stored)),
    expiresAt: new Date(clock.now().getTime() + SIGN_IN_LIFETIME_MS),
  }
  await db.$transaction(async (tx) => {
    await lockToolServer(tx, actor, id)
    await tx.toolServerSignIn.upsert({ where: { toolServerId_userId: key }, create: { ...key, ...data }, update: data })
  })
  return { url }
}

/** Only the admin who began a sign-in can finish it, and only once. */
export async function finishSignIn(
  { db, clock, secrets }: Studio,
  actor: Actor,
  { state, code, iss, error }: z.output<typeof finishSignInSchema>,
): Promise<ToolServerRow> {
  requireAdmin(actor)
  const where = {
    stateHash: hashToken(state),
    userId: String(actor.userId),
    toolServer: { workspaceId: actor.workspaceId },
    expiresAt: { gt: clock.now() },
  }
  const signIn = await db.toolServerSignIn.findFirst({ where })
  if (!signIn || (await db.toolServerSignIn.deleteMany({ where })).count === 0) throw unknownSignIn()
  if (!code) throw refusal('toolServers.signIn.denied', { cause: errorCode(error) })

  const flow: StoredFlow = JSON.parse(secrets.open(signIn.sealedFlow))
  const grantedAt = clock.now()
  const grant = await finishFlow(flow, code, iss).catch(refuse)
  return db.$transaction(async (tx) => {
    const server = await lockToolServer(tx, actor, signIn.toolServerId)
    if (server.sealedUrl !== flow.sealedUrl || server.sealedClient !== flow.sealedClient) throw unknownSignIn()
    const given = openClient(secrets, server)
    await audit(tx, actor, clock.now(), auditOf(server, 'authorized'))
    return tx.toolServer.update({
      where: { id: server.id },
      data: {
        authorization: 'connected',
        sealedGrant: secrets.seal(JSON.stringify(grant)),
        grantedAt,
        ...(given &&
          !given.issuer && { sealedClient: secrets.seal(JSON.stringify({ ...given, issuer: grant.tokens.issuer })) }),
      },
    })
  })
}

/** What the server says when it is called with no token: where its metadata is, and which scopes it wants. */
async function readChallenge(endpoint: Endpoint): Promise<Challenge> {
  let challenge: Challenge = {}
  const session = createMcpSession(endpoint, AbortSignal.timeout(LISTING_TIMEOUT_MS), {
    token: async () => undefined,
    async onUnauthorized({ response }) {
      challenge = extractWWWAuthenticateParams(response)
      throw new Error('The challenge was read')
    },
  })
  // Without a challenge the SDK looks at the well-known addresses, and reports what it finds there.
  await session.open().catch(() => {})
  await session.close()
  return challenge
}

function refusal(key: MessageKey, values?: PhraseValues): StudioError {
  return new StudioError('conflict', key, { values })
}

function unknownSignIn(): StudioError {
  return new StudioError('not_found', 'toolServers.signIn.unknown')
}

/** Anyone can put words in a link or in an answer, so only what looks like an OAuth error code is shown. */
function errorCode(text = ''): string {
  return /^[a-z_]{1,40}$/.test(text) ? text : 'unknown_error'
}

/** The SDK's messages quote whole answers, which may hold a secret, so they are replaced. */
function refuse(error: unknown): never {
  if (error instanceof OAuthError) throw refusal('toolServers.signIn.denied', { cause: errorCode(error.code) })
  if (error instanceof InsecureTokenEndpointError) throw refusal('toolServers.signIn.insecure')
  if (error instanceof IssuerMismatchError || error instanceof AuthorizationServerMismatchError) {
    throw refusal('toolServers.signIn.otherIssuer')
  }
  const message = error instanceof Error ? error.message : ''
  if (error instanceof RegistrationRejectedError || message.includes('dynamic client registration')) {
    throw refusal('toolServers.signIn.noRegistration')
  }
  if (message.startsWith('Protected resource')) throw refusal('toolServers.signIn.otherResource')
  throw refusal('toolServers.signIn.failed', { cause: /^HTTP \d+/.exec(message)?.[0] ?? causeOf(error) })
}
