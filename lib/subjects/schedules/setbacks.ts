import { HOUR, MINUTE } from '@/lib/base/time'
import type { RunReason, RunState } from '@/lib/subjects/runs/states'

/**
 * A setback is a scheduled run that does not get its work done, and yet is no failure: it is skipped, cancelled or of
 * unknown end, or it stalls before its start. It flags the schedule, but never counts towards a pause.
 */
export interface Setback {
  state: RunState
  reason: RunReason | null
}

/**
 * - `chosen`: an owner asked for it, or an admin in their place.
 * - `told`: its cause raises an alert of its own.
 * - `once`: it flags the schedule and alerts, but leaves nothing for an owner to mend.
 * - `broken`: the same, and it is recalled every day.
 */
type Meaning = 'chosen' | 'told' | 'once' | 'broken'

/** What each reason means for a schedule's owners. A run that fails or times out is a failure whatever its reason. */
const MEANINGS: Record<RunReason, Meaning> = {
  excluded: 'chosen',
  upstream_day_off: 'chosen',
  rejected: 'chosen',
  call_rejected: 'chosen',
  paused: 'chosen',
  deleted: 'chosen',
  mission_archived: 'chosen',
  stopped: 'chosen',
  released: 'chosen',
  retry_removed: 'chosen',

  approval: 'told',
  awaiting: 'told',
  resuming: 'told',
  frozen: 'told',
  retry_late: 'told',
  upstream_hidden: 'told',
  capability_withdrawn: 'told',

  missed: 'once',
  upstream_failed: 'once',
  upstream_skipped: 'once',
  not_followed: 'once',

  overlap: 'broken',
  token_budget: 'broken',
  cost_budget: 'broken',
  no_capacity: 'broken',
  action_rate: 'broken',
  agent_disabled: 'broken',
  no_provider: 'broken',
  approval_expired: 'broken',
  call_expired: 'broken',
  cancelled_by_agent: 'broken',
  refused: 'broken',
  agent_unreachable: 'broken',
  address_refused: 'broken',
  key_refused: 'broken',
  token_refused: 'broken',
  request_refused: 'broken',
  no_answer: 'broken',
  agent_error: 'broken',
  bad_answer: 'broken',
  secret_missing: 'broken',
  secret_in_prompt: 'broken',
  card_unusable: 'broken',
  interrupted: 'broken',
  unconfirmed: 'broken',
  job_failed: 'broken',
  job_lost: 'broken',
  timeout: 'broken',
  step_limit: 'broken',
  provider_error: 'broken',
  unreadable: 'broken',
}

export const NOTHING_TO_MEND = Object.keys(MEANINGS).filter((reason) => MEANINGS[reason as RunReason] === 'once')

/** A start that has been failing for this long counts as stalled. */
export const FAILING_START_MS = MINUTE
/** A run that has waited this long for room counts as stalled. Its wait may otherwise last for ever unnoticed. */
export const LONG_WAIT_MS = HOUR

/** The states in which a run can be a setback, from the mildest. */
const GRAVITY: Record<RunState, number | null> = {
  queued: 1,
  skipped: 1,
  cancelled: 2,
  starting: 3,
  unknown: 4,
  // These end by themselves, at the slot, the approval's expiry or the timeout.
  planned: null,
  pending_approval: null,
  running: null,
  succeeded: null,
  failed: null,
  timed_out: null,
}

export function isSetback({ state, reason }: Setback): boolean {
  const meaning = reason && MEANINGS[reason]
  return GRAVITY[state] !== null && meaning !== 'chosen' && meaning !== 'told'
}

export function isStall({ state }: Pick<Setback, 'state'>): boolean {
  return state === 'queued' || state === 'starting'
}

/** A flagged schedule alerts again only for a more serious setback. A missed slot is the least serious: it is over. */
export function gravityOf({ state, reason }: Setback): number {
  return reason === 'missed' ? 0 : (GRAVITY[state] ?? 0)
}

/** The setback states that are at least as serious as this one. A schedule flagged with one is not alerted again. */
export function statesAsGraveAs(state: RunState): string[] {
  return Object.keys(GRAVITY).filter((other) => (GRAVITY[other as RunState] ?? 0) >= (GRAVITY[state] ?? 0))
}
