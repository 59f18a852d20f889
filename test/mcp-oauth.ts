import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import { InvalidGrantError, InvalidTargetError } from '@modelcontextprotocol/sdk/server/auth/errors.js'
import type { AuthorizationParams, OAuthServerProvider } from '@modelcontextprotocol/sdk/server/auth/provider.js'
import { createOAuthMetadata, mcpAuthRouter } from '@modelcontextprotocol/sdk/server/auth/router.js'
import { createMcpExpressApp } from '@modelcontextprotocol/sdk/server/express.js'
import type { OAuthClientInformationFull, OAuthTokens } from '@modelcontextprotocol/sdk/shared/auth.js'
import { createMcpHandler } from '@modelcontextprotocol/server'
import { createToolServer } from './mcp-tools'

export const TOKEN_LIFETIME_SECONDS = 3600

export type ProtectedTools = Awaited<ReturnType<typeof serveProtectedTools>>

/**
 * The test tools behind OAuth, and on another port the MCP SDK's own authorisation server, which checks clients,
 * redirects and PKCE. Its refresh tokens rotate, and one that is used twice revokes the whole grant.
 */
export async function serveProtectedTools() {
  const [authServer, toolServer] = [createServer(), createServer()]
  const [issuer, toolOrigin] = (await Promise.all(
    [authServer, toolServer].map(async (server) => {
      await once(server.listen(0, '127.0.0.1'), 'listening')
      return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`
    }),
  )) as [string, string]
  const url = `${toolOrigin}mcp`
  const clients = new Map<string, OAuthClientInformationFull>()
  const codes = new Map<string, AuthorizationParams>()
  const state = {
    tokens: undefined as OAuthTokens | undefined,
    refreshCount: 0,
    down: false,
    /** Replaces parts of the authorisation server's metadata. */
    metadata: {},
    /** The names of the headers that the authorisation server has received. */
    headerNames: new Set<string>(),
  }

  function issue(resource?: URL): OAuthTokens {
    if (resource?.href !== url) throw new InvalidTargetError('Name the resource')
    const [access_token, refresh_token] = [randomUUID(), randomUUID()]
    state.tokens = { access_token, refresh_token, token_type: 'Bearer', expires_in: TOKEN_LIFETIME_SECONDS }
    return state.tokens
  }

  const provider: OAuthServerProvider = {
    clientsStore: {
      getClient: (id) => clients.get(id),
      registerClient(given) {
        const client = { ...given, client_id: randomUUID() }
        clients.set(client.client_id, client)
        return client
      },
    },
    async authorize(_, params, response) {
      const code = randomUUID()
      codes.set(code, params)
      const back = `${params.redirectUri}?${new URLSearchParams({ code, state: params.state ?? '' })}`
      response.send(`<!doctype html><title>Consent</title><a href="${back}">Allow</a>`)
    },
    async challengeForAuthorizationCode(_, code) {
      const params = codes.get(code)
      if (!params) throw new InvalidGrantError('Unknown code')
      return params.codeChallenge
    },
    async exchangeAuthorizationCode(_, code, _verifier, _redirectUri, resource) {
      codes.delete(code)
      return issue(resource)
    },
    async exchangeRefreshToken(_, refreshToken, _scopes, resource) {
      state.refreshCount++
      if (refreshToken === state.tokens?.refresh_token) return issue(resource)
      state.tokens = undefined
      throw new InvalidGrantError('The grant is revoked')
    },
    verifyAccessToken: () => Promise.reject(new Error('The tool server checks tokens itself')),
  }

  const options = { provider, issuerUrl: new URL(issuer), tokenOptions: { rateLimit: false as const } }
  const app = createMcpExpressApp().use(mcpAuthRouter(options))
  authServer.on('request', (request, response) => {
    for (const name of Object.keys(request.headers)) state.headerNames.add(name)
    const json = { 'content-type': 'application/json' }
    if (state.down) response.writeHead(503, json).end('{"error":"overloaded"}')
    else if (request.url !== '/.well-known/oauth-authorization-server') app(request, response)
    else response.writeHead(200, json).end(JSON.stringify({ ...createOAuthMetadata(options), ...state.metadata }))
  })

  const tools = createMcpHandler(() => createToolServer())
  function answer(request: Request): Response | Promise<Response> {
    // The metadata is not at a well-known address, so only a client that reads the challenge finds it.
    if (request.url === `${toolOrigin}metadata`)
      return Response.json({ resource: url, authorization_servers: [issuer] })
    if (request.url !== url) return new Response(null, { status: 404 })
    if (state.tokens && request.headers.get('authorization') === `Bearer ${state.tokens.access_token}`) {
      return tools.fetch(request)
    }
    const challenge = `Bearer resource_metadata="${toolOrigin}metadata", scope="tickets"`
    return new Response(null, { status: 401, headers: { 'www-authenticate': challenge } })
  }
  toolServer.on('request', getRequestListener(answer, { overrideGlobalObjects: false }))

  return Object.assign(state, {
    url,
    clients,
    /** Does what a person does at the authorisation page, and gives the parameters that they come back with. */
    async allow(authorizationUrl: string): Promise<{ code: string; state: string }> {
      const [, back = ''] = /href="(.+?)"/.exec(await (await fetch(authorizationUrl)).text()) ?? []
      const { searchParams } = new URL(back)
      return { code: String(searchParams.get('code')), state: String(searchParams.get('state')) }
    },
    close(): void {
      for (const server of [authServer, toolServer]) server.close().closeAllConnections()
    },
  })
}
