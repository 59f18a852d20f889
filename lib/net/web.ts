import { fetch } from 'undici'
import { MINUTE } from '@/lib/base/time'
import { createGuardedAgent } from './guarded-agent'
import { proxyRefusalOf } from './proxy-agent'

/** A model on a small machine may think for minutes before it sends a byte. */
const MAX_SILENCE_MS = 10 * MINUTE
export const MAX_ANSWER_BYTES = 10 * 1024 * 1024

/** A `fetch` for the SDKs: guarded, bounded, and following no redirect, which would carry a key elsewhere. */
export interface Web {
  fetch: typeof globalThis.fetch
  /** Each request has a connection of its own, so one that fails without raising this count was never sent. */
  connectionCount(): number
  close(): Promise<void>
}

export function createWeb(maxAnswerBytes = MAX_ANSWER_BYTES): Web {
  let connectionCount = 0
  const options = {
    pipelining: 0,
    headersTimeout: MAX_SILENCE_MS,
    bodyTimeout: MAX_SILENCE_MS,
    maxResponseSize: maxAnswerBytes,
  }
  const dispatcher = createGuardedAgent(options, () => connectionCount++)
  const guarded: typeof fetch = (address, init) => fetch(address, { ...init, dispatcher, redirect: 'manual' })
  return {
    // undici's own types for the same standard function.
    fetch: guarded as unknown as typeof globalThis.fetch,
    connectionCount: () => connectionCount,
    close: () => dispatcher.destroy(),
  }
}

/** The deepest code in a chain of causes, such as ECONNREFUSED. Unlike a message, it names no address or command. */
export function codeOf(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined
  const own = 'code' in error && typeof error.code === 'string' ? error.code : undefined
  return codeOf(error.cause) ?? proxyRefusalOf(error) ?? own
}
