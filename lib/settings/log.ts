import { once } from 'es-toolkit'
import { type DestinationStream, type Logger, pino, stdSerializers } from 'pino'
import type { Settings } from './settings'

const REDACTED = '[redacted]'
const SECRET_KEYS = ['password', 'secret', 'token', 'apiKey', 'agentKey', 'authorization', 'cookie', '["x-api-key"]']
/** A shorter value is likely an ordinary word too, and hiding it everywhere would only point it out. */
const MIN_SCRUBBED_LENGTH = 9

/** Logs JSON lines to stderr. It hides fields named like secrets, and the settings' secrets wherever they appear. */
export function createLog(settings: Settings, destination: DestinationStream = stderr()): Logger {
  const secrets = secretsOf(settings).map((secret) => JSON.stringify(secret).slice(1, -1))
  return pino(
    {
      level: settings.logLevel,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: describeError, error: describeError },
      redact: { paths: SECRET_KEYS.flatMap(atAnyUsualDepth), censor: REDACTED },
      hooks: { streamWrite: (line) => secrets.reduce((text, secret) => text.replaceAll(secret, REDACTED), line) },
    },
    destination,
  )
}

/** A full disk or a closed pipe loses log lines, but must not stop the schedules. */
const stderr = once((): DestinationStream => process.stderr.on('error', () => {}))

function atAnyUsualDepth(key: string): string[] {
  const step = key.startsWith('[') ? key : `.${key}`
  return [key, `*${step}`, `*.headers${step}`]
}

/** Libraries hang requests, rows and connections on their errors, so only the harmless fields are kept. */
function describeError(error: unknown): unknown {
  if (!(error instanceof Error)) return error
  const { type, message, code, stack } = stdSerializers.err(error)
  return { type, message, code, stack }
}

function secretsOf({ secret, ai, databaseUrl, smtp, sso }: Settings): string[] {
  const passwords = [databaseUrl, smtp?.url].map((url) => URL.parse(url ?? '')?.password)
  return [secret, ai?.apiKey, sso?.clientSecret, ...passwords].filter(
    (value): value is string => value !== undefined && value.length >= MIN_SCRUBBED_LENGTH,
  )
}
