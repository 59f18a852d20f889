import {
  auth,
  type FetchLike,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  OAuthError,
  refreshAuthorization,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
} from '@modelcontextprotocol/client'
import { SECOND } from '@/lib/base/time'
import { createWeb } from '@/lib/net/web'

/** For a whole exchange with an authorisation server, however many requests it takes. */
export const OAUTH_TIMEOUT_MS = 20 * SECOND
/** Answers are stored, and read for each run. */
const MAX_OAUTH_ANSWER_BYTES = 100 * 1024

const PASSING_ERRORS = ['server_error', 'temporarily_unavailable', 'too_many_requests', 'slow_down']

/** What the SDK learns and makes during a sign-in. It is stored between the two halves, so any node can finish. */
export interface Flow {
  serverUrl: string
  redirectUrl: string
  state: string
  scope?: string
  /** Set for a client that an admin registered by hand, which the SDK must not replace. */
  clientGiven: boolean
  client?: StoredOAuthClientInformation
  discovery?: OAuthDiscoveryState
  codeVerifier?: string
  authorizationUrl?: string
  tokens?: StoredOAuthTokens
}

/** All that a refresh needs, so that it discovers nothing and its secrets go only where the admin signed in. */
export type Grant = Required<Pick<Flow, 'client' | 'discovery' | 'tokens'>>

/** Discovers the authorisation server, registers a client if there is none, and makes the address to visit. */
export async function beginFlow(given: Flow, resourceMetadataUrl?: URL): Promise<Flow> {
  const flow = { ...given }
  const { serverUrl, scope } = flow
  await withFetch((fetchFn) => auth(providerOf(flow), { serverUrl, scope, resourceMetadataUrl, fetchFn }))
  return flow
}

export async function finishFlow(given: Flow, authorizationCode: string, iss?: string): Promise<Grant> {
  const flow = { ...given }
  const { serverUrl, scope } = flow
  await withFetch((fetchFn) => auth(providerOf(flow), { serverUrl, scope, authorizationCode, iss, fetchFn }))
  const { client, discovery, tokens } = flow as Grant
  return { client, discovery, tokens }
}

/** Null if the authorisation server refuses the grant for good. Throws if it is only unavailable. */
export function refreshGrant({ client, discovery, tokens }: Grant, refreshToken: string): Promise<Grant | null> {
  return withFetch(async (fetchFn) => {
    try {
      const renewed = await refreshAuthorization(discovery.authorizationServerUrl, {
        metadata: discovery.authorizationServerMetadata,
        clientInformation: client,
        refreshToken,
        resource: discovery.resourceMetadata?.resource,
        async fetchFn(url, init) {
          const response = await fetchFn(url, init)
          // The SDK reads only the body, and an overloaded server's body may say anything.
          if (response.status < 500 && response.status !== 429) return response
          throw Object.assign(new Error('The authorisation server is unavailable'), { code: `HTTP ${response.status}` })
        },
      })
      return { client, discovery, tokens: { ...renewed, issuer: tokens.issuer } }
    } catch (error) {
      if (error instanceof OAuthError && !PASSING_ERRORS.includes(error.code)) return null
      throw error
    }
  })
}

/** Every discovered address is called through the address guard, and gets none of the tool server's headers. */
async function withFetch<Value>(work: (fetchFn: FetchLike) => Promise<Value>): Promise<Value> {
  const web = createWeb(MAX_OAUTH_ANSWER_BYTES, { singleUse: true })
  const signal = AbortSignal.timeout(OAUTH_TIMEOUT_MS)
  return work(async (url, init) => {
    const response = await web.fetch(url, { ...init, signal })
    // The SDK reads an OAuth error only from an instance of the global class, which undici's own is not.
    return new Response(response.body, response)
  }).finally(() => web.close())
}

function providerOf(flow: Flow): OAuthClientProvider {
  const keep =
    <Key extends keyof Flow>(key: Key) =>
    (value: Flow[Key]): void => {
      flow[key] = value
    }
  return {
    redirectUrl: flow.redirectUrl,
    clientMetadata: {
      client_name: 'Studio',
      redirect_uris: [flow.redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    sdkLogger: {},
    state: () => flow.state,
    clientInformation: () => flow.client,
    saveClientInformation: flow.clientGiven ? undefined : keep('client'),
    discoveryState: () => flow.discovery,
    saveDiscoveryState: keep('discovery'),
    codeVerifier: () => flow.codeVerifier ?? '',
    saveCodeVerifier: keep('codeVerifier'),
    redirectToAuthorization: (url) => keep('authorizationUrl')(url.href),
    tokens: () => undefined,
    saveTokens: keep('tokens'),
  }
}
