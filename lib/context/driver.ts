import type { Agent } from '@/lib/db/client'
import type { Form } from '@/lib/forms/schema'
import type {
  Answer,
  AwaitingStep,
  Caller,
  Job,
  OutputAnswer,
  OutputReference,
  ReadAnswer,
  StepAddress,
} from '@/lib/protocol/job'
import type { RequestAnswer } from '@/lib/protocol/requests'
import type { StepForm } from '@/lib/protocol/step-form'

/** A form with its options filled in, null when the agent has none, or why it could not be asked. */
export type FormAnswer<Loaded> = { kind: 'form'; form: Loaded | null } | Extract<Answer, { kind: 'failed' }>

/** Sends a start, and waits for the answer until the signal aborts, since an agent may do all its work first. */
export type SendStart = (signal: AbortSignal) => Promise<ReadAnswer>

/** All that the engine knows of an agent. Calls never throw: every outcome is an `Answer`. */
export interface Driver {
  /** Whether a start that may have arrived can be sent again. */
  repeatable: boolean
  /**
   * Does in advance what makes `jobCount` starts leave sooner, such as connecting. It sends no job and never rejects.
   */
  warmUp(workspaceSlug: string, jobCount: number): Promise<void>
  /** May encode the start ahead of its instant. It must have no effect, since the start may never be sent. */
  prepareStart(job: Job): SendStart
  /** Absent when the agent cannot be asked. `job.input` is the start's, unless the agent asked for another. */
  sync?(job: Job): Promise<Answer>
  stop?(job: Job): Promise<Answer>
  /**
   * Gives a job the stored answer to one of the requests that it reported. An answer that did not arrive is sent again,
   * and one that is refused goes back to a person.
   */
  answer?(job: Job, answer: RequestAnswer): Promise<Answer>
  /** Whether an answer that may have arrived can be sent again. If not, a person decides, should the job still ask. */
  answerRepeatable?: boolean
  /** The start form. */
  form(caller: Caller): Promise<FormAnswer<Form>>
  /** The form of a step that awaits a person. */
  stepForm?(job: Job, step: AwaitingStep): Promise<FormAnswer<StepForm>>
  /** Absent when the agent does not offer the content of its outputs. */
  loadOutput?(job: Job, step: StepAddress, output: OutputReference): Promise<OutputAnswer>
}

export type DrivenAgent = Pick<
  Agent,
  | 'id'
  | 'workspaceId'
  | 'slug'
  | 'kind'
  | 'schedulable'
  | 'controllerUrl'
  | 'sealedKey'
  | 'sealedEndpoint'
  | 'address'
  | 'honoursKey'
  | 'syncAction'
  | 'canStop'
  | 'offersOutputs'
>

export interface Drivers {
  /** Cheap enough to call for every agent of a batch, and never throws. */
  of(agent: DrivenAgent): Driver
  close(): Promise<void>
}
