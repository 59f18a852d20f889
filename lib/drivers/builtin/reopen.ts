import type { Clock } from '@/lib/base/clock'
import { earliest, later, MINUTE, SECOND } from '@/lib/base/time'
import { JobEnded } from './ending'
import type { OpenToolbox, Toolbox } from './toolbox'

const PATIENCE_MS = 5 * MINUTE
const TRY_AGAIN_MS = 5 * SECOND

/**
 * Opens the tools of a job that goes on. Their servers may have been restarted along with Studio, and failing at once
 * would throw away the job's work and its approvals.
 */
export async function reopen(
  toolbox: Toolbox,
  clock: Clock,
  deadline: Date,
  signal: AbortSignal,
): Promise<OpenToolbox> {
  const giveUpAt = earliest(later(clock.now(), PATIENCE_MS), deadline)
  for (;;) {
    try {
      return await toolbox.open()
    } catch (error) {
      const isUnreachable = error instanceof JobEnded && error.ending.why?.key === 'builtin.mcp.unreachable'
      if (!isUnreachable || later(clock.now(), TRY_AGAIN_MS) >= giveUpAt) throw error
      await toolbox.close()
      await clock.sleep(TRY_AGAIN_MS, signal)
      signal.throwIfAborted()
    }
  }
}
