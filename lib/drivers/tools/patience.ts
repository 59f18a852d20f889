import { SdkHttpError } from '@modelcontextprotocol/client'
import type { Clock } from '@/lib/base/clock'
import { SECOND } from '@/lib/base/time'
import type { McpSession } from './mcp'

const BUSY_STATUSES = [429, 502, 503, 504]
const WAITS_MS = [2, 4, 8, 16, 30].map((seconds) => seconds * SECOND)

/** A session that waits a minute for a busy server to let it in. No tool has been called by then, so none is repeated. */
export function withPatience(create: () => McpSession, clock: Clock, signal: AbortSignal): McpSession {
  let session = create()
  return {
    async open() {
      for (const waitMs of WAITS_MS) {
        try {
          return await session.open()
        } catch (error) {
          if (!(error instanceof SdkHttpError && BUSY_STATUSES.includes(error.status))) throw error
        }
        await session.close()
        session = create()
        await clock.sleep(waitMs, signal)
        signal.throwIfAborted()
      }
      return session.open()
    },
    call: (tool, input) => session.call(tool, input),
    stderr: () => session.stderr(),
    close: () => session.close(),
  }
}
