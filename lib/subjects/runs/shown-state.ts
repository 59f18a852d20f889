import type { RunState } from './states'

export type ShownState = RunState | 'awaiting' | 'resuming'

export interface ShownRun {
  state: RunState
  reason?: string | null
}

/** A run that waits in the middle of its job is stored as running, but nothing is being done. */
export function shownState({ state, reason }: ShownRun): ShownState {
  return state === 'running' && (reason === 'awaiting' || reason === 'resuming') ? reason : state
}
