import { createAnthropic } from '@ai-sdk/anthropic'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { APICallError, type LanguageModel } from 'ai'
import type { Phrase } from '@/lib/base/phrase'
import { SECOND } from '@/lib/base/time'
import { codeOf } from '@/lib/net/web'
import type { AiSettings } from '@/lib/settings/settings'

// The SDK would print its warnings to the console, between the log's JSON lines.
globalThis.AI_SDK_LOG_WARNINGS = false

export function openModel(
  { provider, baseUrl, apiKey, model }: AiSettings,
  fetch: typeof globalThis.fetch,
): LanguageModel {
  if (provider === 'anthropic') {
    // Both are always given, or the SDK would read its own variables instead of Studio's settings.
    return createAnthropic({ baseURL: baseUrl ?? 'https://api.anthropic.com/v1', apiKey: apiKey ?? '', fetch })(model)
  }
  const baseURL = baseUrl ?? ''
  // OpenAI's reasoning models refuse `max_tokens`, which is the only name that many compatible servers honour.
  const transformRequestBody =
    new URL(baseURL).hostname === 'api.openai.com'
      ? ({ max_tokens, ...body }: Record<string, unknown>) => ({ ...body, max_completion_tokens: max_tokens })
      : undefined
  return createOpenAICompatible({ name: provider, baseURL, apiKey, fetch, transformRequestBody })(model)
}

export interface ProviderFault {
  why: Phrase
  retryable: boolean
  /** How long the provider asked to be left alone. */
  retryAfterMs?: number
  /** Whether it answered with an error status, which providers do not bill. */
  refused: boolean
}

export function readFault(error: unknown): ProviderFault {
  if (!APICallError.isInstance(error))
    return { why: { key: 'builtin.provider.unreadable' }, retryable: false, refused: false }
  const { statusCode: status = 0, isRetryable: retryable } = error
  if (status < 300) {
    const code = codeOf(error)
    const why: Phrase = code
      ? { key: 'builtin.provider.silent', values: { code } }
      : { key: 'builtin.provider.unreadable' }
    return { why, retryable, refused: false }
  }
  // The message is the provider's own only when the body was an error in its format; no other body is shown.
  const why: Phrase = error.data
    ? { key: 'builtin.provider.refused', values: { status, message: error.message } }
    : { key: 'builtin.provider.status', values: { status } }
  return {
    why,
    retryable,
    retryAfterMs: Number(error.responseHeaders?.['retry-after']) * SECOND || undefined,
    refused: true,
  }
}
