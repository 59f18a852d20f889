import type { Phrase } from '@/lib/base/phrase'
import type { JsonObject } from '@/lib/base/schemas'
import { findPlaceholders, type InputPath, placeholderText, SECRET_PREFIX, secretNameOf } from './placeholders'

/** Each may grow to the size of a secret, after the input's own size was checked. */
const MAX_SECRETS_IN_INPUT = 100

export interface NamedSecret {
  name: string
  path: InputPath
}

export function secretText(name: string): string {
  return placeholderText(SECRET_PREFIX + name)
}

/** Each secret that a text or an input names, as often as it does. */
export function findSecrets(value: unknown): NamedSecret[] {
  return [...findPlaceholders(value)].flatMap(({ path, name: written }) => {
    const name = secretNameOf(written)
    return name ? { name, path } : []
  })
}

/** Says why the input's secrets could not be filled in, for an agent of this kind in a mission that has these. */
export function findSecretProblem(
  input: JsonObject,
  agentKind: string,
  known: string[],
): (Phrase & { path: InputPath }) | null {
  const named = findSecrets(input)
  if (named[0] && agentKind === 'builtin') return { path: named[0].path, key: 'secrets.errors.inPrompt' }
  const extra = named[MAX_SECRETS_IN_INPUT]
  if (extra) return { path: extra.path, key: 'secrets.errors.tooOften', values: { limit: MAX_SECRETS_IN_INPUT } }
  const missing = named.find(({ name }) => !known.includes(name))
  return missing ? { path: missing.path, key: 'secrets.errors.missing', values: { name: missing.name } } : null
}
