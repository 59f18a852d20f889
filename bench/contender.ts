import type { MEANWHILE, Use } from './meanwhile'

/** What each contender is asked to schedule. */
export interface Load {
  size: number
  agents: number
  standInUrl: string
  /** Studio only: mixed timings and zones, and this many runs already stored. */
  mixed?: boolean
  history?: number
  /** Studio only: the policies of every schedule. */
  terms?: object
  /** Studio only: what a person does during each burst. */
  meanwhile?: keyof typeof MEANWHILE
}

interface Running {
  pid: number
  /** The bytes in the queue's tables, where they can be read while it runs. */
  queueBytes?(): Promise<number>
  use?: Use
  /** Makes the schedules that run once due at this slot. It may take half a period. */
  prepare?(slot: number): Promise<unknown>
  stop(): Promise<void>
}

export interface Contender {
  name: string
  /** Whether it is a peer that syncs every commit to disk, and so one to compare with. */
  durablePeer: boolean
  /** The time between its slots. */
  periodMs: number
  /** How long it needs between being set up and its first measured slot. */
  warmUpMs: number
  start(load: Load): Promise<Running>
}
