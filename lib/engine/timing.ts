import { SECOND } from '@/lib/base/time'

/** The engine polls the database this often while it has work. When idle, it polls only for other nodes' changes. */
export const POLL_MS = SECOND
export const IDLE_POLL_MS = 2.5 * SECOND

/** Runs are planned this long before they are due. A large burst is begun sooner, so that it is planned by then. */
export const LOOK_AHEAD_MS = 15 * SECOND
export const LONGEST_LOOK_AHEAD_MS = 50 * SECOND
const PLANNING_MS_PER_RUN = 0.35

export function lookAheadMs(unplanned: number): number {
  return Math.min(LOOK_AHEAD_MS + Math.floor(unplanned * PLANNING_MS_PER_RUN), LONGEST_LOOK_AHEAD_MS)
}

/** Tokens are signed and connections opened this long before the guards are checked. */
export const WARM_UP_AHEAD_MS = 1.5 * SECOND

/** The time that is allowed for checking the guards of this many runs, and again for sending them. */
export function allowanceMs(runCount: number): number {
  return Math.min(100 + runCount / 4, LOOK_AHEAD_MS)
}

/** A pre-approved start that cannot begin within this long after its instant has its guards checked again. */
export const PREAPPROVAL_LASTS_MS = 2 * SECOND

/** A start with no answer by then counts as unanswered, and is tried again or asked about. */
export const ANSWER_TIMEOUT_MS = 30 * SECOND
