import { LRUCache } from 'lru-cache'
import { type Dispatcher, errors, fetch, type Pool } from 'undici'
import { MINUTE, SECOND } from '@/lib/base/time'
import { createGuardedAgent } from './guarded-agent'
import { readProxies } from './proxies'
import { proxyRefusalOf } from './proxy-agent'

/** A model on a small machine may think for minutes before it sends a byte. */
const MAX_SILENCE_MS = 10 * MINUTE
const TIMEOUTS = {
  headersTimeout: MAX_SILENCE_MS,
  bodyTimeout: MAX_SILENCE_MS,
  // A request that meets a connection as its server closes it fails, so an idle connection is kept only briefly, unless
  // the server says how long it will wait.
  keepAliveTimeout: SECOND,
  keepAliveMaxTimeout: 30 * SECOND,
}
const MAX_AGENTS = 20
export const MAX_ANSWER_BYTES = 10 * 1024 * 1024

/** A `fetch` for the SDKs: guarded, bounded, and following no redirect, which would carry a key elsewhere. */
export interface Web {
  fetch: typeof globalThis.fetch
  /** The requests that reached a connection. One that fails without raising this count was never sent. */
  sentCount(): number
  /** Aborts its requests that are still under way. */
  close(): Promise<void>
}

/** Connections are shared by every `Web` with the same proxies and options. Idle ones close by themselves. */
const agents = new LRUCache<string, Dispatcher>({ max: MAX_AGENTS })

function sharedAgent(options: Pool.Options): Dispatcher {
  const key = JSON.stringify([readProxies(), options])
  const agent = agents.get(key) ?? createGuardedAgent({ ...TIMEOUTS, ...options })
  agents.set(key, agent)
  return agent
}

interface WebOptions {
  /** Gives each request a connection of its own. That is for requests which must not be sent twice. */
  singleUse?: boolean
  /** Asked just before a request is written. One that may not leave fails with the code `HELD_BACK`. */
  mayLeave?(): boolean
}

export const HELD_BACK = 'HELD_BACK'

export function createWeb(maxAnswerBytes = MAX_ANSWER_BYTES, { singleUse, mayLeave }: WebOptions = {}): Web {
  const underWay = new Set<Dispatcher.DispatchController>()
  let sentCount = 0
  let closed = false

  const track: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (options, handler) =>
    dispatch(options, {
      onRequestStart(request, context) {
        if (closed) return request.abort(new errors.ClientDestroyedError())
        if (mayLeave?.() === false) return request.abort(Object.assign(new Error('Held back'), { code: HELD_BACK }))
        sentCount++
        underWay.add(request)
        handler.onRequestStart?.(request, context)
      },
      onResponseStart: (...event) => handler.onResponseStart?.(...event),
      onResponseData: (...event) => handler.onResponseData?.(...event),
      onResponseEnd(request, trailers) {
        underWay.delete(request)
        handler.onResponseEnd?.(request, trailers)
      },
      onResponseError(request, error) {
        underWay.delete(request)
        handler.onResponseError?.(request, error)
      },
    })

  const dispatcher = sharedAgent({ maxResponseSize: maxAnswerBytes, pipelining: singleUse ? 0 : 1 }).compose(track)
  const guarded: typeof fetch = (address, init) => fetch(address, { ...init, dispatcher, redirect: 'manual' })
  return {
    // undici's own types for the same standard function.
    fetch: guarded as unknown as typeof globalThis.fetch,
    sentCount: () => sentCount,
    async close() {
      closed = true
      for (const request of underWay) request.abort(new errors.ClientDestroyedError())
    },
  }
}

/** The deepest code in a chain of causes, such as ECONNREFUSED. Unlike a message, it names no address or command. */
export function codeOf(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined
  const own = 'code' in error && typeof error.code === 'string' ? error.code : undefined
  return codeOf(error.cause) ?? proxyRefusalOf(error) ?? own
}
