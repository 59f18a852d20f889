/** Why the schedule that another follows gives it no more runs. `upstream_waiting` passes a problem down a chain. */
export const UPSTREAM_PROBLEMS = [
  'upstream_paused',
  'upstream_ended',
  'upstream_deleted',
  'upstream_hidden',
  'upstream_waiting',
] as const

export type UpstreamProblem = (typeof UPSTREAM_PROBLEMS)[number]

/** Only an owner of the follower can mend these, so they are recalled every day. */
export const LASTING_UPSTREAM_PROBLEMS: UpstreamProblem[] = ['upstream_deleted', 'upstream_hidden']
