import { expect, test } from 'vitest'
import { readSettings } from './settings'

const client = { ISSUER: 'https://login.example.com', CLIENT_ID: 'id', CLIENT_SECRET: 'secret' }

function read(given: Record<string, string>) {
  const variables = Object.entries(given).map(([name, value]) => [`STUDIO_OIDC_${name}`, value])
  return readSettings({ STUDIO_SECRET: 's'.repeat(32), ...Object.fromEntries(variables) }).sso
}

test('single sign-on is read as people type it', () => {
  expect(read({ REQUIRED: 'false' })).toBeUndefined()
  expect(
    read({
      ...client,
      ISSUER: 'https://Login.example.com/realms/Acme/.well-known/openid-configuration',
      DOMAINS: '@Example.com, example.org',
      NEWCOMER_WORKSPACE: 'Acme',
      NEWCOMER_ROLE: 'Viewer',
      REQUIRED: 'Yes',
    }),
  ).toMatchObject({
    issuer: 'https://login.example.com/realms/Acme',
    domains: ['example.com', 'example.org'],
    newcomers: { workspace: 'acme', role: 'viewer' },
    required: true,
  })
})

test.each([
  [{ REQUIRED: 'true' }, 'STUDIO_OIDC_ISSUER must be set when STUDIO_OIDC_REQUIRED is.'],
  [{ ...client, REQUIRED: 'ture' }, 'STUDIO_OIDC_REQUIRED must be true or false.'],
  [{ ...client, CLIENT_SECRET: '' }, 'STUDIO_OIDC_CLIENT_SECRET must be set'],
  [{ ...client, ISSUER: 'http://login.example.com' }, 'STUDIO_OIDC_ISSUER must be an https address'],
  [{ ...client, DOMAINS: '*.example.com' }, 'STUDIO_OIDC_DOMAINS must list whole domains'],
  [{ ...client, DOMAINS: ',' }, 'STUDIO_OIDC_DOMAINS must list whole domains'],
  [{ ...client, NEWCOMER_ROLE: 'member' }, 'STUDIO_OIDC_NEWCOMER_WORKSPACE must be set'],
  [{ ...client, NEWCOMER_ROLE: 'member', NEWCOMER_WORKSPACE: 'acme' }, 'STUDIO_OIDC_DOMAINS must be set'],
])('%o is refused', (given, message) => {
  expect(() => read(given)).toThrow(message)
})
