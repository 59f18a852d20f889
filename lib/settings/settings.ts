import { existsSync } from 'node:fs'
import { isIPv6 } from 'node:net'
import { resolve } from 'node:path'
import { mapValues } from 'es-toolkit'
import { OperatorError } from '@/lib/base/operator-error'
import { DEFAULT_BASE_URLS, type ProviderKind } from '@/lib/base/provider-kinds'
import { secretFile, storedSecret } from './data-folder'
import { type Environment, environmentSchema, HOW_TO_MAKE_A_SECRET } from './environment'
import { readSso, type SsoSettings } from './sso'

export interface AiSettings {
  provider: ProviderKind
  baseUrl?: string
  apiKey?: string
  model: string
}

export interface Settings {
  /** Unset for the embedded database. */
  databaseUrl?: string
  dataDir: string
  host: string
  port: number
  /** The public origin and token issuer, with no trailing slash. */
  url: string
  secret: string
  apiRatePerMinute: number
  ai?: AiSettings
  smtp?: { url: string; from: string }
  sso?: SsoSettings
  /** What an agent gets where it has no limit of its own. */
  limits: { maxActionsPerMinute: number; maxTokensPerDay: number; maxConcurrentTasks: number }
  startsPerMinute: { admin: number; member: number }
  /** IP addresses and CIDR ranges whose forwarding headers are believed. */
  trustedProxies: string[]
  retentionDays?: number
  logLevel: Environment['STUDIO_LOG_LEVEL']
}

/** Command-line options, which win over the environment. */
export interface SettingFlags {
  port?: string
  host?: string
  data?: string
}

type Variables = Record<string, string | undefined>

const VARIABLE_BY_FLAG = { port: 'PORT', host: 'STUDIO_HOST', data: 'STUDIO_DATA' } as const

/** Checks the settings. With neither DATABASE_URL nor STUDIO_SECRET, the secret is kept in the data folder. */
export function readSettings(variables: Variables, flags: SettingFlags = {}): Settings {
  const env = readEnvironment(variables, flags)
  const dataDir = resolve(env.STUDIO_DATA)
  const url = env.STUDIO_URL ?? originOf(env.STUDIO_HOST, env.PORT)
  return {
    databaseUrl: env.DATABASE_URL,
    dataDir,
    host: env.STUDIO_HOST,
    port: env.PORT,
    url,
    apiRatePerMinute: env.STUDIO_API_RATE_PER_MINUTE,
    ai: readAi(env),
    sso: readSso(env),
    smtp: env.SMTP_URL ? { url: env.SMTP_URL, from: env.SMTP_FROM ?? `studio@${new URL(url).hostname}` } : undefined,
    limits: {
      maxActionsPerMinute: env.STUDIO_MAX_ACTIONS_PER_MINUTE,
      maxTokensPerDay: env.STUDIO_MAX_TOKENS_PER_DAY,
      maxConcurrentTasks: env.STUDIO_MAX_CONCURRENT_TASKS,
    },
    startsPerMinute: { admin: env.STUDIO_ADMIN_STARTS_PER_MINUTE, member: env.STUDIO_MEMBER_STARTS_PER_MINUTE },
    trustedProxies: env.STUDIO_TRUSTED_PROXIES,
    retentionDays: env.STUDIO_RETENTION_DAYS,
    logLevel: env.STUDIO_LOG_LEVEL,
    // Last, so that refused settings leave no new file behind.
    secret: readSecret(env, dataDir),
  }
}

/** The same for data that exists already, which a new secret could never open. */
export function readSettingsOfData(variables: Variables, flags: SettingFlags): Settings {
  const env = readEnvironment(variables, flags)
  const file = secretFile(resolve(env.STUDIO_DATA))
  if (env.STUDIO_SECRET || (!env.DATABASE_URL && existsSync(file))) return readSettings(variables, flags)
  const otherwise = env.DATABASE_URL ? '' : `, or keep it in ${file}`
  throw new OperatorError(`The secret of the data is needed: set STUDIO_SECRET${otherwise}.`)
}

/** The settings once the real port is known, which matters for port 0. A STUDIO_URL is left as it is. */
export function withListeningPort(settings: Settings, port: number): Settings {
  const isDefaultUrl = settings.url === originOf(settings.host, settings.port)
  return { ...settings, port, url: isDefaultUrl ? originOf(settings.host, port) : settings.url }
}

/** Where this machine reaches a server that listens on the host and port. */
export function originOf(host: string, port: number): string {
  const reachable = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host
  return new URL(`http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`).origin
}

function readEnvironment(variables: Variables, flags: SettingFlags): Environment {
  const given = { ...variables }
  const labels: Variables = {}
  for (const [flag, variable] of Object.entries(VARIABLE_BY_FLAG)) {
    const value = flags[flag as keyof SettingFlags]
    if (value === undefined) continue
    if (!value.trim()) throw new OperatorError(`--${flag} must not be empty.`)
    given[variable] = value
    labels[variable] = `--${flag}`
  }
  const result = environmentSchema.safeParse(mapValues(given, (value) => value?.trim() || undefined))
  if (result.success) return result.data
  const lines = result.error.issues.map(
    ({ path, message }) => `${labels[String(path[0])] ?? String(path[0])} ${message}`,
  )
  throw new OperatorError(lines.join('\n'))
}

function readAi(env: Environment): AiSettings | undefined {
  const { AI_PROVIDER: provider, AI_BASE_URL: baseUrl, AI_API_KEY: apiKey, AI_MODEL: model } = env
  if (!provider) return undefined
  if (!model) throw new OperatorError('AI_MODEL must name a model when AI_PROVIDER is set.')
  if (!baseUrl && !DEFAULT_BASE_URLS[provider]) {
    throw new OperatorError(`AI_BASE_URL must be set when AI_PROVIDER is ${provider}.`)
  }
  return { provider, baseUrl, apiKey, model }
}

function readSecret(env: Environment, dataDir: string): string {
  if (env.STUDIO_SECRET) return env.STUDIO_SECRET
  if (env.DATABASE_URL) throw new OperatorError(`STUDIO_SECRET must be set with DATABASE_URL. ${HOW_TO_MAKE_A_SECRET}`)
  return storedSecret(dataDir)
}
