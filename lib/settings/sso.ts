import { z } from 'zod'
import type { Role } from '@/lib/base/actor'
import { OperatorError } from '@/lib/base/operator-error'

/** Accounts are shared by all workspaces, and whoever controls the provider can open any, so only the operator sets it. */
export interface SsoSettings {
  /** With no trailing slash. */
  issuer: string
  clientId: string
  clientSecret: string
  /** What the sign-in button calls the provider. */
  name?: string
  /** Empty allows any. */
  domains: string[]
  /** Where someone with no account lands. Without it, they need an invitation. */
  newcomers?: { workspace: string; role: Role }
  required: boolean
}

const DISCOVERY_PATH = '/.well-known/openid-configuration'
/** Importing the list of roles would bring every message into whatever reads a setting. */
const NEWCOMER_ROLES = ['admin', 'member', 'viewer'] as const satisfies Role[]
const LOOPBACK_HOSTS = ['localhost', '127.0.0.1', '[::1]']

export function discoveryUrlOf({ issuer }: SsoSettings): string {
  return issuer + DISCOVERY_PATH
}

function isIssuer(text: string): boolean {
  if (!URL.canParse(text)) return false
  const { protocol, hostname, username, password, search, hash } = new URL(text)
  const isSecure = protocol === 'https:' || (protocol === 'http:' && LOOPBACK_HOSTS.includes(hostname))
  return isSecure && !(username || password || search || hash)
}

export const ssoVariables = {
  STUDIO_OIDC_ISSUER: z
    .string()
    .refine(isIssuer, 'must be an https address with no query or password, such as https://login.example.com.')
    .transform((text) => new URL(text).href.replace(DISCOVERY_PATH, '').replace(/\/+$/, ''))
    .optional(),
  STUDIO_OIDC_CLIENT_ID: z.string().optional(),
  STUDIO_OIDC_CLIENT_SECRET: z.string().optional(),
  STUDIO_OIDC_NAME: z.string().max(40, 'must have at most 40 characters.').optional(),
  STUDIO_OIDC_DOMAINS: z
    .string()
    .toLowerCase()
    .transform((text) => text.split(/[\s,;]+/).filter(Boolean))
    .transform((domains) => domains.map((domain) => domain.replace(/^@/, '')))
    .refine(
      (domains) => domains.length > 0 && domains.every((domain) => z.regexes.domain.test(domain)),
      'must list whole domains, such as example.com,example.org.',
    )
    .optional(),
  STUDIO_OIDC_NEWCOMER_WORKSPACE: z.string().toLowerCase().optional(),
  STUDIO_OIDC_NEWCOMER_ROLE: z
    .string()
    .toLowerCase()
    .pipe(z.enum(NEWCOMER_ROLES, `must be one of ${NEWCOMER_ROLES.join(', ')}.`))
    .optional(),
  STUDIO_OIDC_REQUIRED: z.stringbool('must be true or false.').optional(),
}

type Variables = z.output<z.ZodObject<typeof ssoVariables>>

/** Half a set-up is refused, so that passwords are never left open in silence. */
export function readSso(env: Variables): SsoSettings | undefined {
  function need<Name extends keyof Variables>(name: Name, because: keyof Variables): NonNullable<Variables[Name]> {
    const value = env[name]
    if (value === undefined) throw new OperatorError(`${name} must be set when ${because} is.`)
    return value
  }

  const given = (Object.keys(ssoVariables) as (keyof Variables)[]).find((name) => env[name])
  if (!given) return undefined
  const sso: SsoSettings = {
    issuer: need('STUDIO_OIDC_ISSUER', given),
    clientId: need('STUDIO_OIDC_CLIENT_ID', given),
    clientSecret: need('STUDIO_OIDC_CLIENT_SECRET', given),
    name: env.STUDIO_OIDC_NAME,
    domains: env.STUDIO_OIDC_DOMAINS ?? [],
    required: env.STUDIO_OIDC_REQUIRED ?? false,
  }
  if (!env.STUDIO_OIDC_NEWCOMER_WORKSPACE && !env.STUDIO_OIDC_NEWCOMER_ROLE) return sso
  const workspace = need('STUDIO_OIDC_NEWCOMER_WORKSPACE', 'STUDIO_OIDC_NEWCOMER_ROLE')
  const role = need('STUDIO_OIDC_NEWCOMER_ROLE', 'STUDIO_OIDC_NEWCOMER_WORKSPACE')
  // A public provider vouches for anyone at all.
  need('STUDIO_OIDC_DOMAINS', 'STUDIO_OIDC_NEWCOMER_WORKSPACE')
  return { ...sso, newcomers: { workspace, role } }
}
