import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { readSettings, withListeningPort } from './settings'

const STUDIO_SECRET = 's'.repeat(32)

function newFolder() {
  const parent = mkdtempSync(join(tmpdir(), 'studio-settings-'))
  onTestFinished(() => rmSync(parent, { recursive: true }))
  return join(parent, 'data')
}

test('by default Studio is embedded, on loopback, and trusts no proxy', () => {
  expect(readSettings({ STUDIO_SECRET, DATABASE_URL: '' })).toMatchObject({
    databaseUrl: undefined,
    host: '127.0.0.1',
    url: 'http://127.0.0.1:3000',
    trustedProxies: [],
    limits: { maxActionsPerMinute: 30, maxTokensPerDay: 200_000, maxConcurrentTasks: 5 },
  })
})

test('values are read as people type them, and flags win', () => {
  const env = {
    STUDIO_SECRET,
    PORT: '80',
    STUDIO_URL: ' HTTPS://Studio.Example.com:443/\r',
    STUDIO_TRUSTED_PROXIES: '10.0.0.0/8, ::1',
    STUDIO_LOG_LEVEL: 'WARN',
  }
  expect(readSettings(env, { port: '8080', host: '[::1]' })).toMatchObject({
    port: 8080,
    host: '::1',
    url: 'https://studio.example.com',
    trustedProxies: ['10.0.0.0/8', '::1'],
    logLevel: 'warn',
  })
})

test('the default address follows the real port, and a given one does not', () => {
  const flags = { port: '0', host: '0.0.0.0' }
  expect(withListeningPort(readSettings({ STUDIO_SECRET }, flags), 4100).url).toBe('http://127.0.0.1:4100')
  const behindProxy = readSettings({ STUDIO_SECRET, STUDIO_URL: 'https://example.com' }, flags)
  expect(withListeningPort(behindProxy, 4100).url).toBe('https://example.com')
})

test.each([
  [{ PORT: '70000' }, 'PORT must be a whole number from 0 to 65535.'],
  [{ STUDIO_HOST: 'localhost:3000' }, 'STUDIO_HOST must be a host name'],
  [{ STUDIO_HOST: '999.1.1.1' }, 'STUDIO_HOST must be a host name'],
  [{ STUDIO_URL: 'studio.example.com' }, 'STUDIO_URL must be an http or https address'],
  [{ STUDIO_URL: 'https://example.com/studio' }, 'STUDIO_URL must have no path'],
  [{ STUDIO_SECRET: 'short' }, 'STUDIO_SECRET must have at least 32 characters'],
  [{ STUDIO_SECRET: '', DATABASE_URL: 'postgres://localhost/studio' }, 'openssl rand'],
  [{ DATABASE_URL: 'mysql://localhost/studio' }, 'DATABASE_URL must be a PostgreSQL address'],
  [{ STUDIO_MAX_CONCURRENT_TASKS: '0' }, 'STUDIO_MAX_CONCURRENT_TASKS must be a whole number from 1'],
  [{ STUDIO_TRUSTED_PROXIES: 'proxy' }, 'STUDIO_TRUSTED_PROXIES must list IP addresses'],
  [{ STUDIO_TRUSTED_PROXIES: '0.0.0.0/0' }, 'STUDIO_TRUSTED_PROXIES must list IP addresses'],
  [
    { AI_PROVIDER: 'other' },
    'AI_PROVIDER must be one of openai, anthropic, google, azure, mistral, openai-compatible.',
  ],
  [{ AI_PROVIDER: 'azure', AI_MODEL: 'small' }, 'AI_BASE_URL must be set when AI_PROVIDER is azure.'],
  [{ AI_PROVIDER: 'anthropic' }, 'AI_MODEL must name a model'],
  [{ AI_PROVIDER: 'openai-compatible', AI_MODEL: 'small' }, 'AI_BASE_URL must be set'],
  [{ SMTP_URL: 'mail.example.com' }, 'SMTP_URL must be a mail server'],
])('%o is refused by name', (env, message) => {
  expect(() => readSettings({ STUDIO_SECRET, ...env })).toThrow(message)
})

test('a bad flag is named as a flag, and leaves no folder behind', () => {
  const data = newFolder()
  expect(() => readSettings({}, { data, port: 'abc' })).toThrow('--port must be a whole number')
  expect(existsSync(data)).toBe(false)
})

test('the secret is generated once, where only its owner can read it', () => {
  const data = newFolder()
  expect(readSettings({}, { data }).secret).toBe(readSettings({}, { data }).secret)
  expect(statSync(data).mode & 0o777).toBe(0o700)
  expect(statSync(join(data, 'secret')).mode & 0o777).toBe(0o600)
})

test('a lost secret is not replaced by a new one', () => {
  const data = newFolder()
  mkdirSync(join(data, 'database'), { recursive: true })
  expect(() => readSettings({}, { data })).toThrow('is missing')
  expect(readdirSync(data)).not.toContain('secret')
})
