import type { JsonObject } from '@/lib/base/schemas'
import type { FormField } from '@/lib/forms/schema'
import type { JobRequest } from './requests'

/** On whose behalf an agent is called. */
export interface Caller {
  workspaceSlug: string
  missionId: string
  userId: string
}

/** One job as the agent knows it. The id is the run's, and serves as the idempotency key too. */
export interface Job extends Caller {
  id: string
  input: JsonObject
  /** The agent's own id for the job, once it has reported one. */
  remoteId?: string
}

export interface StepAddress {
  caseId: string
  stepId: string
}

/** Where a step's form is loaded from, and where its answer goes. */
export interface Awaiting {
  surface: string
  action: string
  /** They stand in for the form when the agent has no such surface. */
  fields?: FormField[]
}

export type AwaitingStep = StepAddress & Awaiting

/** An output without its content, as the agent wrote it. It goes back whole to load the content. */
export type OutputReference = JsonObject & { id: string }

export interface JobStep {
  id: string
  title?: string
  status?: string
  /** Text to show under the step: what it awaits, a tool's arguments and answer. */
  detail?: string
  /** In dollars. It is shown, and never added to the job's cost. */
  cost?: number
  outputs?: OutputReference[]
  awaiting?: Awaiting
}

export interface JobCase {
  id: string
  title?: string
  status?: string
  metadata?: JsonObject
  /** Whether the latest metadata was too large to keep. */
  metadataDropped?: boolean
  steps?: JobStep[]
}

/** What an agent says of a job, in an answer or a push. An absent key means no change. */
export interface JobReport {
  status?: 'running' | 'awaiting' | 'succeeded' | 'failed' | 'cancelled'
  /** A more exact cause than "the agent said that it failed". */
  reason?:
    | 'interrupted'
    | 'token_budget'
    | 'cost_budget'
    | 'step_limit'
    | 'provider_error'
    | 'call_rejected'
    | 'call_expired'
  message?: string
  /** Set by an agent that names its jobs itself. Later calls about the job carry it. */
  remoteId?: string
  cost?: number
  /** Merged into the stored cases by id, and their steps likewise. */
  cases?: JobCase[]
  removedCaseIds?: string[]
  /** Set when the agent sent more steps than `cases` may hold. */
  stepsDropped?: true
  /** Of a job that awaits a person: all that it now asks for. An open request that is left out is withdrawn. */
  requests?: JobRequest[]
  /**
   * Set with `requests` if the job does nothing until `Driver.answer` is called. It then gives up its place, is not
   * checked and cannot time out, and gets its answers once all are settled and it has a place again.
   */
  suspended?: true
  /** Set when the agent can be asked for the content of its steps' outputs. */
  outputsOffered?: true
  /** The job's product, as text. */
  result?: string
  /** Set when the job succeeded and has nothing new to report. */
  nothingNew?: true
}

export type CallFailure =
  | 'agent_unreachable'
  | 'address_refused'
  | 'key_refused'
  | 'token_refused'
  | 'request_refused'
  | 'no_answer'
  | 'agent_error'
  | 'bad_answer'
  | 'card_unusable'

export type Answer =
  | { kind: 'accepted'; report: JobReport }
  /** `vague` marks a sync that gave no status, which is no proof that the job never began. */
  | { kind: 'refused'; message: string; vague?: true }
  | { kind: 'failed'; cause: CallFailure; message?: string; mayHaveArrived: boolean; retryable: boolean }

export type OutputAnswer = { kind: 'loaded'; content: string; cut: boolean } | Exclude<Answer, { kind: 'accepted' }>

/** Parses the answer to a start. Parsing is put off until the answer is stored, so that other starts leave sooner. */
export type ReadAnswer = () => Answer

/** For a job whose owner and agent both name none. */
export const DEFAULT_TIMEOUT_SECONDS = 3600
