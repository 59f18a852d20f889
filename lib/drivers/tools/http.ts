import type { FetchLike } from '@modelcontextprotocol/client'
import { BROKEN_CONNECTION_CODES } from '@/lib/net/outbound'
import { codeOf, createWeb, MAX_ANSWER_BYTES } from '@/lib/net/web'

/**
 * One session's requests. A server may close a kept-alive connection just as a request is written, and nobody can then
 * tell whether it arrived. So only a request that can be sent again uses one.
 */
export interface SessionHttp {
  fetch: FetchLike
  /** Meanwhile, each request gets a new connection and is sent once. The first leaves only if `isInTime` holds. */
  atMostOnce<Value>(work: () => Promise<Value>, isInTime?: () => boolean): Promise<Value>
  close(): Promise<void>
}

export function createSessionHttp(): SessionHttp {
  const keptAlive = createWeb()
  const singleUse = createWeb(MAX_ANSWER_BYTES, { singleUse: true, mayLeave })
  let unrepeatableCount = 0
  /** Unset once a call has left, since what follows it, such as its cancellation, may come at any time. */
  let condition: (() => boolean) | undefined

  function mayLeave(): boolean {
    if (condition && !condition()) return false
    condition = undefined
    return true
  }

  const sendOnce: FetchLike = async (url, init) => {
    const own = condition
    const response = await singleUse.fetch(url, init)
    // The SDK sends a call that was refused for its token again, with a new one.
    if (response.status === 401) condition = own
    return response
  }

  return {
    async fetch(url, init) {
      // Studio does not use the stream of a server's own news, which would hold a connection for the whole run.
      const isNewsStream = init?.method === 'GET' && !new Headers(init.headers).has('last-event-id')
      if (isNewsStream) return new Response(null, { status: 405 })
      if (unrepeatableCount > 0) return sendOnce(url, init)
      return keptAlive.fetch(url, init).catch((error: unknown) => {
        if (!BROKEN_CONNECTION_CODES.includes(codeOf(error) ?? '')) throw error
        return singleUse.fetch(url, init)
      })
    },
    atMostOnce(work, isInTime) {
      unrepeatableCount++
      condition = isInTime
      return work().finally(() => {
        unrepeatableCount--
        condition = undefined
      })
    },
    async close() {
      await Promise.all([keptAlive.close(), singleUse.close()])
    },
  }
}
