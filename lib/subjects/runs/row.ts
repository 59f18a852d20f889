import type { JsonObject } from '@/lib/base/schemas'
import type { Run } from '@/lib/db/client'
import type { PlaceholderValues } from '@/lib/forms/placeholders'
import type { JobCase } from '@/lib/protocol/job'
import type { JobRequest } from '@/lib/protocol/requests'
import type { ModelUsage } from './cost'
import type { Attempt } from './schemas'
import type { RunReason } from './states'

/** What a person has yet to do for a run. */
export interface Wait {
  kind: JobRequest['kind'] | 'approval' | 'person'
  title?: string
}

interface Narrowed {
  input: JsonObject
  placeholderValues: PlaceholderValues | null
  syncInput: JsonObject | null
  attempts: Attempt[]
  cases: JobCase[]
  reason: RunReason | null
  haltedBy: RunReason | null
  stopReason: RunReason | null
  stopFailure: RunReason | null
  waitsFor: Wait | null
  /** A number only in a patch, as its agent gave it. */
  cost: Run['cost'] | number
  modelUsage: ModelUsage[] | null
}

/** A stored run, with the types that its JSON and text columns hold. */
export type RunRow = Omit<Run, keyof Narrowed> & Narrowed

/** No decision about whether a run is sent reads these columns, and each can be large. */
export const LARGE_COLUMNS = ['input', 'previousResult', 'upstreamResult', 'syncInput', 'cases', 'result'] as const

/** A run without its input, which is not needed to apply an agent's answer or report. */
export type RecordedRow = Omit<RunRow, 'input' | 'previousResult' | 'upstreamResult'>

/** What decides whether a run is sent, sent again or given up. */
export type AttemptRow = Omit<RunRow, (typeof LARGE_COLUMNS)[number]>

/** What a list shows of a run. */
export type ListedRow = Omit<AttemptRow, 'attempts'>

/** All that a job now asks of people, and when it times out unless it is suspended. */
export interface Asked {
  requests: JobRequest[]
  /** The keys of its steps that await a person. Their forms are loaded apart, and join `requests` only once. */
  stepKeys?: string[]
  deadline: Date | null
}

/** `asked` is no column: it is stored in the run's requests. */
export type RunPatch = Partial<Omit<RunRow, 'id'>> & { asked?: Asked }

/** What starting a run needs of it. A burst reads thousands at its instant, so the rest is left in the table. */
export const START_COLUMNS = [
  'id',
  'workspaceId',
  'agentId',
  'missionId',
  'scheduleId',
  'origin',
  'actorId',
  'state',
  'reason',
  'open',
  'scheduledFor',
  'dueAt',
  'nextDueAt',
  'backlog',
  'overlap',
  'missed',
  'catchUpSeconds',
  'timeoutSeconds',
  'approved',
  'checkAt',
  'deliveryId',
] as const satisfies (keyof RunRow)[]

/** The further columns that are needed to start a run which has waited. A new run has no values in them. */
export const WAIT_COLUMNS = ['attemptCount', 'waitingSince', 'passedOverAt'] as const satisfies (keyof RunRow)[]

export type StartRow = Pick<RunRow, (typeof START_COLUMNS)[number]> &
  Partial<Pick<RunRow, (typeof WAIT_COLUMNS)[number] | 'suspendedAt' | 'suspendedSeconds'>>

/** A decision about one run. With `deliverAt`, the run is also queued to be sent at that instant. */
export interface RunChange<Row = StartRow> {
  run: Row
  patch: RunPatch
  deliverAt?: Date
}

export type Decision = Omit<RunChange, 'run'>

export interface AgentRow {
  id: string
  agentId: string
}
