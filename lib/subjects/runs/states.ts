export const WAITING_STATES = ['pending_approval', 'queued'] as const
export const UNDER_WAY_STATES = ['starting', 'running'] as const
/** A run in one of these may yet be sent, for the first time or again. */
export const UNSENT_STATES = ['planned', ...WAITING_STATES, 'starting'] as const
export const FINAL_STATES = ['succeeded', 'failed', 'timed_out', 'cancelled', 'skipped', 'unknown'] as const
export const RUN_STATES = ['planned', ...WAITING_STATES, ...UNDER_WAY_STATES, ...FINAL_STATES] as const

export type RunState = (typeof RUN_STATES)[number]

export const RUN_REASONS = [
  // Why it waits, or was skipped
  'overlap',
  'missed',
  'token_budget',
  'cost_budget',
  'no_capacity',
  'action_rate',
  'agent_disabled',
  'no_provider',
  'excluded',
  'approval',
  'rejected',
  'approval_expired',
  'frozen',
  'retry_late',
  'retry_removed',
  'upstream_failed',
  'upstream_skipped',
  'upstream_day_off',
  'upstream_hidden',
  // Why it was cancelled
  'paused',
  'deleted',
  'mission_archived',
  'capability_withdrawn',
  'stopped',
  'cancelled_by_agent',
  // Why its start failed, or is being tried again
  'refused',
  'agent_unreachable',
  'address_refused',
  'key_refused',
  'token_refused',
  'request_refused',
  'no_answer',
  'agent_error',
  'bad_answer',
  'secret_missing',
  'secret_in_prompt',
  'card_unusable',
  'interrupted',
  // What became of the job
  'awaiting',
  'resuming',
  'unconfirmed',
  'job_failed',
  'job_lost',
  'timeout',
  'not_followed',
  'released',
  'step_limit',
  'call_rejected',
  'call_expired',
  'provider_error',
  'unreadable',
] as const

export type RunReason = (typeof RUN_REASONS)[number]

function among(states: readonly RunState[]): (state: RunState) => boolean {
  return (state) => states.includes(state)
}

export const isWaiting = among(WAITING_STATES)
export const isUnderWay = among(UNDER_WAY_STATES)
export const isUnsent = among(UNSENT_STATES)
export const isFinal = among(FINAL_STATES)
export const isFailure = among(['failed', 'timed_out'])

/** Whether an open run in this state has passed admission, and so counts against its agent's concurrency limit. */
export function isAdmitted(state: RunState): boolean {
  return state !== 'planned' && !isWaiting(state)
}
