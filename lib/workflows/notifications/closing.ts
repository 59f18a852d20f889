import { earliest, later, MINUTE, SECOND } from '@/lib/base/time'
import type { AlertMessage } from '@/lib/db/client'
import { type AlertKind, WAIT_KINDS } from '@/lib/subjects/alerts/kinds'

/** A message leaves once nothing has joined it for this long, which spans two slots that are a minute apart. */
export const QUIET_MS = 90 * SECOND
const MAX_GATHERING_MS = 3 * MINUTE

/** When a message leaves, now that alerts of these kinds have joined it. */
export function closingTime(
  open: Pick<AlertMessage, 'createdAt' | 'closesAt'> | undefined,
  kinds: AlertKind[],
  now: Date,
): Date {
  // A run stands still meanwhile, and what it asks for may expire within the minute.
  if (kinds.some((kind) => WAIT_KINDS.includes(kind)) || (open && open.closesAt <= now)) return now
  return earliest(later(now, QUIET_MS), later(open?.createdAt ?? now, MAX_GATHERING_MS))
}
