import type { RunRow } from './row'

const UNFINISHED = ['running', 'active', 'in_progress', 'awaiting']

/** Agents seldom report again on the step that was under way when their run ended, but it cannot still be going on. */
export function stepStatusIn<Status extends string | undefined>(
  { open, state }: Pick<RunRow, 'open' | 'state'>,
  status: Status,
): Status | 'cancelled' | 'unknown' {
  if (open || !UNFINISHED.includes(status?.trim().toLowerCase() ?? '')) return status
  return state === 'cancelled' ? 'cancelled' : 'unknown'
}
