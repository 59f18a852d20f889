import { later, SECOND } from '@/lib/base/time'
import type { RunPatch, RunRow } from '../row'

// A suspended job does nothing until Studio gives it its answers. So it holds no place, is not checked and has no
// timeout. Its reason is `awaiting` while a request is open, and then `resuming` until it has a place again.

const FIRST_CHECK_MS = 2 * SECOND

export function suspend(now: Date): RunPatch {
  return { suspendedAt: now, placeFreed: true, checkAt: null }
}

type Suspended = Pick<RunRow, 'suspendedAt' | 'suspendedSeconds'>

export function endSuspension({ suspendedAt, suspendedSeconds }: Suspended, now: Date): RunPatch {
  if (!suspendedAt) return {}
  // At least one, since the seconds also show that the run has had requests.
  const seconds = Math.max(1, Math.ceil((now.getTime() - suspendedAt.getTime()) / SECOND))
  return { suspendedAt: null, suspendedSeconds: suspendedSeconds + seconds, reason: null, detail: null }
}

/** Takes a place again. The job is first checked once its answers have had the time to reach it. */
export function resume(run: Suspended, now: Date): RunPatch {
  return { ...endSuspension(run, now), placeFreed: false, checkAt: later(now, FIRST_CHECK_MS) }
}
