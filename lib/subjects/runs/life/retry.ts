import { earliest, later } from '@/lib/base/time'
import type { RunPatch, StartRow } from '../row'
import { isWaiting } from '../states'
import { finish } from './finish'
import { graceMs } from './missed'

/** Only a slot's first try has `scheduledFor`, which is what keeps a slot from being planned twice. */
export function isRetry({ origin, scheduledFor }: Pick<StartRow, 'origin' | 'scheduledFor'>): boolean {
  return origin === 'schedule' && scheduledFor === null
}

/** Narrows what the guards made of a retry, so that it neither waits nor starts once the next slot is due. */
export function beforeNextSlot(run: StartRow, patch: RunPatch, now: Date): RunPatch {
  const { nextDueAt } = run
  if (nextDueAt && nextDueAt <= now) return finish('skipped', 'retry_late', now)
  const capped = (instant: Date): Date => earliest(instant, nextDueAt ?? instant)
  if (patch.state === 'starting') return { ...patch, retryUntil: capped(later(now, graceMs(run))) }
  if (!patch.state || !isWaiting(patch.state)) return patch
  return { ...patch, checkAt: patch.checkAt ? capped(patch.checkAt) : nextDueAt }
}
