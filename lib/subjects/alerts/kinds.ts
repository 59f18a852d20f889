/** The kinds are ordered from the most urgent, and a message takes its title from the first that it holds. */
export const ALERT_KINDS = [
  'capability_withdrawn',
  'paused_by_studio',
  'authorization_lost',
  'first_failure',
  'start_stalled',
  'delivery_failed',
  'cap_spent',
  'budget_spent',
  'input_rejected',
  'upstream_stopped',
  'request_escalated',
  'approval_waiting',
  'job_awaiting',
  'run_unfinished',
  'slot_skipped',
  'workspace_frozen',
  'webhook_gone',
  'file_not_applied',
  'guard_loosened',
  'declared_removed',
  'cap_near',
  'cap_forecast',
  'budget_near',
  'calendar_ending',
  'still_broken',
  'capability_back',
  'recovered',
] as const

/** These ask a person to let one run go on. */
export const WAIT_KINDS: AlertKind[] = ['request_escalated', 'approval_waiting', 'job_awaiting']

export type AlertKind = (typeof ALERT_KINDS)[number]

/** These are about a mission's monthly cap, or else the workspace's. */
export const CAP_KINDS: AlertKind[] = ['cap_spent', 'cap_near', 'cap_forecast']
