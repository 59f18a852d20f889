import { betterAuth } from 'better-auth'
import { createAuthEndpoint } from 'better-auth/api'
import { type OAuth2Tokens, type OAuthProvider, parseState } from 'better-auth/oauth2'
import { withTimeout } from 'es-toolkit'
import { z } from 'zod'
import { SECOND } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { throughProxies } from '@/lib/net/global-fetch'
import { discoveryUrlOf, type SsoSettings } from '@/lib/settings/sso'
import { sharedOptions } from './auth'
import type { Cookie } from './cookie'
import { toCookies } from './sessions'
import { SsoError } from './sso-problems'

const PROVIDER_ID = 'oidc'
const CALLBACK_PATH = '/sign-in/sso/callback'
const PROVIDER_WAIT = 15 * SECOND

/** What the provider adds to the address when it sends the browser back. */
export interface Callback {
  state?: string
  code?: string
  iss?: string
  error?: string
}

/** Who the provider says that this is. */
export interface Identity {
  subject: string
  email: string
  isVerified: boolean
  name: string
}

interface Claims {
  sub?: unknown
  email?: unknown
  name?: unknown
  email_verified?: unknown
  /** What Microsoft Entra ID sends in place of `email_verified`. */
  xms_edov?: unknown
}

/** Where to send the browser. The cookie holds the state, the nonce and the PKCE verifier, encrypted. */
export function beginAuthorization(
  studio: Studio,
  sso: SsoSettings,
  next: string,
): Promise<{ url: string; cookies: Cookie[] }> {
  return inTime(async () => {
    const { api } = await connect(studio, sso)
    const body = { provider: PROVIDER_ID, callbackURL: next, disableRedirect: true }
    const { headers, response } = await api.signInSocial({ body, returnHeaders: true })
    return { url: response.url as string, cookies: toCookies(headers) }
  })
}

/** Stores nothing: better-auth's own callback would make and link accounts outside Studio's transaction and rules. */
export function completeAuthorization(
  studio: Studio,
  sso: SsoSettings,
  request: Headers,
  { state, code, iss, error }: Callback,
): Promise<{ identity: Identity; next: string; cookies: Cookie[] }> {
  return inTime(async () => {
    const { api, provider } = await connect(studio, sso)
    const { headers, response } = await api
      .readState({ headers: request, query: { state }, returnHeaders: true })
      .catch(() => Promise.reject(new SsoError('expired')))
    if (error === 'access_denied') throw new SsoError('denied')
    if (error || !code) throw new SsoError('failed', `The provider answered with ${error ?? 'no code'}`)
    if (iss && iss !== provider.issuer) throw new SsoError('failed', 'The answer names another issuer')
    const { codeVerifier, idTokenNonce, callbackURL: next } = response
    const tokens = await provider
      .validateAuthorizationCode({ code, codeVerifier, redirectURI: studio.settings.url + CALLBACK_PATH })
      .catch((cause: { error?: string; message?: string; status?: number }) => {
        throw new SsoError('failed', `The code was not exchanged: ${cause.error ?? cause.message ?? cause.status}`)
      })
    // The plugin would do without one, and then check no signature, audience or nonce.
    if (!tokens?.idToken || !idTokenNonce) throw new SsoError('failed', 'The provider gave no ID token')
    return { identity: await readIdentity(provider, tokens, idTokenNonce), next, cookies: toCookies(headers) }
  })
}

async function readIdentity(provider: OAuthProvider, tokens: OAuth2Tokens, nonce: string): Promise<Identity> {
  const signed = (await provider.getUserInfo({ ...tokens, expectedIdTokenNonce: nonce }))?.data as Claims | undefined
  if (!signed?.sub) throw new SsoError('failed', 'The ID token failed its checks, or no profile came with it')
  let claims = signed
  if (verdictOf(signed) === undefined) {
    // Some providers put the address in the ID token, but say only in the profile whether it is verified.
    const profile = (await provider.getUserInfo({ accessToken: tokens.accessToken }))?.data as Claims | undefined
    if (profile?.sub === signed.sub) claims = profile
  }
  const text = (claim: unknown): string => (typeof claim === 'string' ? claim : '')
  return {
    subject: String(signed.sub),
    email: text(claims.email),
    isVerified: String(verdictOf(claims)) === 'true',
    name: text(claims.name),
  }
}

function verdictOf(claims: Claims): unknown {
  return claims.email_verified ?? claims.xms_edov
}

const stateReader = {
  id: 'state-reader',
  endpoints: {
    readState: createAuthEndpoint.serverOnly(
      { method: 'GET', query: z.object({ state: z.string().optional() }) },
      (context) => parseState(context),
    ),
  },
}

/** Made anew for each sign-in, since the plugin asks the provider as it starts. Nothing else waits for the provider. */
async function connect(studio: Studio, sso: SsoSettings) {
  const { genericOAuth } = await import('better-auth/plugins/generic-oauth')
  const discoveryUrl = discoveryUrlOf(sso)
  const config = {
    providerId: PROVIDER_ID,
    discoveryUrl,
    clientId: sso.clientId,
    clientSecret: sso.clientSecret,
    authentication: 'basic' as const,
    redirectURI: studio.settings.url + CALLBACK_PATH,
    scopes: ['openid', 'email', 'profile'],
    requireIdTokenVerification: true,
  }
  const auth = betterAuth({
    ...sharedOptions(studio),
    account: { storeStateStrategy: 'cookie' },
    plugins: [genericOAuth({ config: [config] }), stateReader],
  })
  const [provider] = (await auth.$context).socialProviders
  if (!provider) throw new SsoError('unreachable', `No OpenID configuration could be read at ${discoveryUrl}`)
  if (provider.issuer?.replace(/\/+$/, '') !== sso.issuer) {
    throw new SsoError('failed', `STUDIO_OIDC_ISSUER is not the provider's own issuer, which is ${provider.issuer}`)
  }
  return { api: auth.api, provider }
}

/** The plugin sets no time limit of its own, and knows of no proxy. */
async function inTime<Value>(work: () => Promise<Value>): Promise<Value> {
  try {
    return await throughProxies(() => withTimeout(work, PROVIDER_WAIT))
  } catch (error) {
    throw error instanceof SsoError ? error : new SsoError('unreachable', String(error))
  }
}
