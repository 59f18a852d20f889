import type { Endpoint } from '@/lib/subjects/tool-servers/find'

const MIN_SECRET_LENGTH = 9
/** Under an innocent name, a shorter value is more likely a region, a project or a version than a key. */
const MIN_UNNAMED_SECRET_LENGTH = 16
const MIN_PATH_SECRET_LENGTH = 24
const SECRET_NAME = /auth|key|token|secret|pass|cookie/i

/** Hiding a short value, such as the key `ollama`, would garble ordinary text. */
export function isLongEnoughToHide(secret = ''): boolean {
  return secret.length >= MIN_SECRET_LENGTH
}

/** The words of those headers or variables whose names say that they are secret. */
export function namedSecrets(settings: [name: string, value: string][]): string[] {
  return settings
    .flatMap(([name, value]) => (SECRET_NAME.test(name) ? value.split(' ') : []))
    .filter(isLongEnoughToHide)
}

/** What may be a key among a workspace server's headers and in its address. */
export function secretsOf({ url, headers }: Endpoint): string[] {
  const { pathname, searchParams } = new URL(url)
  const settings = [...Object.entries(headers), ...searchParams]
  return [
    ...namedSecrets(settings),
    ...settings.flatMap(([, value]) => value.split(' ')).filter((word) => word.length >= MIN_UNNAMED_SECRET_LENGTH),
    ...pathname.split('/').filter((part) => part.length >= MIN_PATH_SECRET_LENGTH),
  ]
}
