import type { IncomingHttpHeaders } from 'node:http'
import type { Dispatcher } from 'undici'
import { SECOND } from '@/lib/base/time'
import { watchersOf } from './abort'
import { ADDRESS_REFUSED } from './address-guard'
import { createGuardedAgent } from './guarded-agent'
import { proxyRefusalOf } from './proxy-agent'

/** The longest silence in the middle of an answer. */
const BODY_TIMEOUT_MS = 30 * SECOND
/** A connection that breaks this soon, before any of the answer has arrived, was most likely closed for being idle. */
const STALE_WITHIN_MS = SECOND
export const BROKEN_CONNECTION_CODES = ['UND_ERR_SOCKET', 'ECONNRESET', 'EPIPE']

interface OutboundRequest {
  url: URL
  method: 'GET' | 'POST'
  headers?: Record<string, string | undefined>
  body?: string | Buffer
  maxBytes: number
  /** How long to wait: in milliseconds, or until a signal aborts. */
  limit: number | AbortSignal
  /**
   * Whether the request does no harm if it arrives twice. Only such a request uses a kept-alive connection, since the
   * other side may close one just as the request is written, and it must then be sent again.
   */
  repeatable?: boolean
}

type OutboundFailure = 'address_refused' | 'connection' | 'timeout' | 'too_large'

export type Reply =
  /** Header names are in lower case. `repeated` says that an earlier copy of the request may have arrived too. */
  | { kind: 'answer'; status: number; headers: IncomingHttpHeaders; body: Buffer; repeated?: true }
  /**
   * `sent` is false only when no byte of the request can have reached the other side. `code` is the system's error
   * code, such as ECONNREFUSED.
   */
  | { kind: 'failure'; cause: OutboundFailure; sent: boolean; code?: string }

/** Calls addresses that others supply: http(s) only, no redirect, guarded, and bounded in size and time. */
export interface Outbound {
  /** Never rejects. */
  send(request: OutboundRequest): Promise<Reply>
  close(): Promise<void>
}

export function createOutbound(): Outbound {
  const options = { headersTimeout: 0, bodyTimeout: BODY_TIMEOUT_MS }
  const keptAlive = createGuardedAgent(options)
  const singleUse = createGuardedAgent({ ...options, pipelining: 0 })

  async function send(request: OutboundRequest): Promise<Reply> {
    const { protocol } = request.url
    if (protocol !== 'http:' && protocol !== 'https:') return { kind: 'failure', cause: 'address_refused', sent: false }
    if (!request.repeatable) return (await exchange(singleUse, request)).reply
    const first = await exchange(keptAlive, request)
    if (!first.stale) return first.reply
    const { reply } = await exchange(singleUse, request)
    // A refusal of the second request would hide that the first may have arrived.
    return reply.kind === 'answer' && reply.status < 300 ? { ...reply, repeated: true } : first.reply
  }

  return {
    send,
    async close() {
      await Promise.all([keptAlive.destroy(), singleUse.destroy()])
    },
  }
}

function exchange(dispatcher: Dispatcher, request: OutboundRequest): Promise<{ reply: Reply; stale?: boolean }> {
  const { url, method, headers, body, maxBytes, limit } = request
  const signal = typeof limit === 'number' ? undefined : limit
  if (signal?.aborted) return Promise.resolve({ reply: { kind: 'failure', cause: 'timeout', sent: false } })

  return new Promise((resolve) => {
    const chunks: Buffer[] = []
    let size = 0
    let status = 0
    let answerHeaders: IncomingHttpHeaders = {}
    let settled = false
    const began = performance.now()
    let writing: Dispatcher.DispatchController | undefined

    function settle(reply: Reply, stale?: boolean): void {
      settled = true
      clearTimeout(deadline)
      watchers?.delete(giveUp)
      resolve({ reply, stale })
    }
    function abandon(cause: OutboundFailure): void {
      settle({ kind: 'failure', cause, sent: writing !== undefined })
      writing?.abort(new Error(cause))
    }
    function giveUp(): void {
      abandon('timeout')
    }

    const deadline = typeof limit === 'number' ? setTimeout(giveUp, limit) : undefined
    const watchers = signal && watchersOf(signal).add(giveUp)
    dispatcher.dispatch(
      { origin: url.origin, path: url.pathname + url.search, method, headers, body },
      {
        onRequestStart(controller) {
          // The caller was told that nothing was sent, so nothing may be.
          if (settled) controller.abort(new Error('abandoned'))
          else writing = controller
        },
        onResponseStart(_, statusCode, received) {
          status = statusCode
          answerHeaders = received
        },
        onResponseData(_, chunk) {
          size += chunk.length
          if (size > maxBytes) abandon('too_large')
          else chunks.push(chunk)
        },
        onResponseEnd() {
          settle({ kind: 'answer', status, headers: answerHeaders, body: Buffer.concat(chunks) })
        },
        onResponseError(_, error: NodeJS.ErrnoException) {
          const refusal = proxyRefusalOf(error)
          if (refusal) return settle({ kind: 'failure', cause: 'connection', sent: false, code: refusal })
          const { code } = error
          const cause = code === ADDRESS_REFUSED ? 'address_refused' : 'connection'
          const brokeAtOnce =
            BROKEN_CONNECTION_CODES.includes(code ?? '') && performance.now() - began < STALE_WITHIN_MS
          settle({ kind: 'failure', cause, sent: writing !== undefined, code }, brokeAtOnce && status === 0)
        },
      },
    )
  })
}
