import { generateKeyPairSync } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import Provider from 'oidc-provider'

export const CLIENT = { clientId: 'studio', clientSecret: 'a client secret for tests' }

const LOGIN_FORM = '<!doctype html><title>Provider</title><form><label>Login <input name="login"></label></form>'

export interface IdentityProvider {
  issuer: string
  /** Each person's claims, by the login that is also their subject. */
  people: Record<string, Record<string, unknown>>
  /** Registers the Studio at this origin. Until then, the provider answers 503. */
  open(studioUrl: string): void
  /** Follows an authorization address as a browser would, and returns what the provider sends back to Studio. */
  signIn(url: string, login: string): Promise<Record<string, string>>
  close(): Promise<void>
}

/** A real OpenID provider on loopback, whose login page asks for no password. */
export async function startIdentityProvider(people: IdentityProvider['people']): Promise<IdentityProvider> {
  let provider: Provider | undefined
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '/', issuer)
    if (!provider) return void response.writeHead(503).end()
    if (!pathname.startsWith('/interaction/')) return provider.callback()(request, response)
    const accountId = searchParams.get('login')
    if (!accountId) return void response.writeHead(200, { 'content-type': 'text/html' }).end(LOGIN_FORM)
    if (!people[accountId]) return provider.interactionFinished(request, response, { error: 'access_denied' })
    const grant = new provider.Grant({ accountId, clientId: CLIENT.clientId })
    grant.addOIDCScope('openid email profile')
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const issuer: string = `http://127.0.0.1:${(server.address() as AddressInfo).port}`

  return {
    issuer,
    people,
    open(studioUrl) {
      const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 })
      const client = { client_id: CLIENT.clientId, client_secret: CLIENT.clientSecret }
      provider = new Provider(issuer, {
        clients: [{ ...client, redirect_uris: [`${studioUrl}/sign-in/sso/callback`] }],
        jwks: { keys: [privateKey.export({ format: 'jwk' })] },
        cookies: { keys: ['a cookie key for tests'] },
        claims: { email: ['email', 'email_verified'], profile: ['name'] },
        features: { devInteractions: { enabled: false } },
        pkce: { required: () => true },
        ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
        findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ ...people[sub], sub }) }),
      })
    },
    async signIn(address, login) {
      const cookies: string[] = []
      let url = new URL(address)
      while (url.origin === issuer) {
        if (url.pathname.startsWith('/interaction/')) url.searchParams.set('login', login)
        const response = await fetch(url, { redirect: 'manual', headers: { cookie: cookies.join('; ') } })
        const location = response.headers.get('location')
        if (!location) throw new Error(`The provider answered ${response.status}: ${await response.text()}`)
        cookies.push(...response.headers.getSetCookie().map((cookie) => cookie.split(';')[0] as string))
        url = new URL(location, url)
      }
      return Object.fromEntries([...url.searchParams].filter(([name]) => name !== 'error_description'))
    },
    async close() {
      server.closeAllConnections()
      await once(server.close(), 'close')
    },
  }
}
