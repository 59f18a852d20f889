import { SdkHttpError } from '@modelcontextprotocol/client'
import type { Clock } from '@/lib/base/clock'
import { SECOND } from '@/lib/base/time'
import type { McpSession } from './mcp'
import { ToolServerProblem } from './problem'

const BUSY_STATUSES = [429, 502, 503, 504]
const WAITS_MS = [2, 4, 8, 16, 30].map((seconds) => seconds * SECOND)
const LONG_WAITS_MS = [...WAITS_MS, ...Array<number>(8).fill(30 * SECOND)]

interface Patience {
  clock: Clock
  signal: AbortSignal
  /** A job that goes on has work and approvals to lose, and its servers may have been restarted along with Studio. */
  goesOn?: boolean
}

/**
 * A session that waits a minute for a busy server to let it in, or five for any fault if its job goes on. It has made
 * no call by then, so none is repeated.
 */
export function withPatience(create: () => McpSession, { clock, signal, goesOn }: Patience): McpSession {
  const mayPass = (error: unknown): boolean =>
    goesOn
      ? !(error instanceof ToolServerProblem)
      : error instanceof SdkHttpError && BUSY_STATUSES.includes(error.status)
  let session = create()
  return {
    async open() {
      for (const waitMs of goesOn ? LONG_WAITS_MS : WAITS_MS) {
        try {
          return await session.open()
        } catch (error) {
          if (!mayPass(error)) throw error
        }
        await session.close()
        session = create()
        await clock.sleep(waitMs, signal)
        signal.throwIfAborted()
      }
      return session.open()
    },
    call: (...call) => session.call(...call),
    stderr: () => session.stderr(),
    close: () => session.close(),
  }
}
