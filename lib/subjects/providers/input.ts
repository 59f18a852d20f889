import { isPlainObject } from 'es-toolkit'
import { invalid } from '@/lib/base/errors'
import { DEFAULT_BASE_URLS, looksLikeOllama, type ProviderKind } from '@/lib/base/provider-kinds'
import type { JsonObject } from '@/lib/base/schemas'
import { readHttpUrl } from '@/lib/net/http-url'
import type { Prices } from './schemas'

const MAX_PRICED_MODELS = 200
const MAX_OPTIONS_LENGTH = 10_000

/** People often paste the address of a call, as the provider's own examples give it. */
const CALL_PATH = /(\/(chat\/completions|responses|messages|models))?\/*$/

/** Fields that hold the conversation, or that would let a call spend more than was reserved for it. */
const RESERVED_OPTIONS = new Set([
  ...['model', 'messages', 'input', 'contents', 'system', 'instructions', 'systemInstruction', 'tools', 'stream'],
  ...['max_tokens', 'max_completion_tokens', 'max_output_tokens', 'n'],
  ...['generationConfig.maxOutputTokens', 'generationConfig.candidateCount'],
])

/** Returns null for the kind's own address. */
export function readBaseUrl(kind: ProviderKind, text: string | null | undefined): string | null {
  const own = DEFAULT_BASE_URLS[kind]
  if (!text) {
    if (own) return null
    throw invalid('baseUrl', 'providers.errors.baseUrlNeeded')
  }
  const url = readHttpUrl(withScheme(text), (problem) => invalid('baseUrl', `providers.errors.${problem}`))
  const path = url.pathname.replace(CALL_PATH, '') || usualPath(url, own)
  const baseUrl = `${url.origin}${path}${url.search}`
  return baseUrl === own ? null : baseUrl
}

/** Only an address on this machine is assumed to be unencrypted, since the key travels to it. */
function withScheme(text: string): string {
  if (/^([a-z]*:?\/\/|https?:|\/)/i.test(text)) return text
  return `${/^(localhost|127\.0\.0\.1)([:/]|$)/i.test(text) ? 'http' : 'https'}://${text}`
}

/** The path of an address that was typed without one, where the server is known. */
function usualPath({ origin }: URL, own: string | undefined): string {
  if (own?.startsWith(`${origin}/`)) return own.slice(origin.length)
  return looksLikeOllama({ name: '', baseUrl: origin }) ? '/v1' : ''
}

/** Returns null for no key. */
export function readApiKey(text: string | null | undefined): string | null {
  const key = text?.replace(/^Bearer\s+/i, '') || null
  // Anything else could not be sent in a header.
  if (key && !/^[\x20-\x7e]+$/.test(key)) throw invalid('apiKey', 'providers.errors.keyCharacters')
  return key
}

export function checkPrices(prices: Prices): Prices {
  if (Object.keys(prices).length > MAX_PRICED_MODELS) {
    throw invalid('prices', 'providers.errors.tooManyPrices', { most: MAX_PRICED_MODELS })
  }
  return prices
}

export function checkOptions(options: JsonObject): JsonObject {
  if (JSON.stringify(options).length > MAX_OPTIONS_LENGTH) {
    throw invalid('options', 'providers.errors.optionsTooLong', { most: MAX_OPTIONS_LENGTH })
  }
  for (const [key, value] of Object.entries(options)) {
    // A value that is no object would replace all that Studio sets inside that field.
    const isReserved = (path: string): boolean =>
      path === key || (path.startsWith(`${key}.`) && (!isPlainObject(value) || path.slice(key.length + 1) in value))
    const name = [...RESERVED_OPTIONS].find(isReserved)
    if (name) throw invalid('options', 'providers.errors.reservedOption', { name })
  }
  return options
}
