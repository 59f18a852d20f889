import { type Redactor, redactorOf } from '@/lib/base/redact'
import { isLongEnoughToHide, namedSecrets } from '@/lib/drivers/tools/secrets'
import type { Settings } from '@/lib/settings/settings'
import { type McpServer, referencesIn } from '@/lib/subjects/agents/builtin-definition'

/** A value from the environment is more likely to be a secret than one written in the file, so its minimum is lower. */
const MIN_REFERENCED_LENGTH = 4

export type Redact = (text: string) => string

/** Hides Studio's own secrets and those of the operator's servers. The toolbox adds those of the workspace's. */
export function createRedact(
  { ai, secret }: Pick<Settings, 'ai' | 'secret'>,
  servers: McpServer[],
  env: Record<string, string | undefined>,
): Redactor {
  const referenced = referencesIn(JSON.stringify(servers)).map((name) => String(env[name] ?? '').trim())
  const settings = servers.flatMap((server) => Object.entries(('url' in server ? server.headers : server.env) ?? {}))
  return redactorOf(
    [
      ...referenced.filter((value) => value.length >= MIN_REFERENCED_LENGTH),
      ...namedSecrets(settings).filter((value) => referencesIn(value).length === 0),
      ...[secret, ai?.apiKey].filter(isLongEnoughToHide),
    ],
    `marks ${secret}`,
  )
}
