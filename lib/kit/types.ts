export type Input = Record<string, unknown>

/** The settings that Studio's Agents page gives. */
export interface StudioSettings {
  apiUrl: string
  workspace: string
  apiKey: string
  issuer: string
  jwksUrl: string
}

/** The `params` of a call from Studio. */
export interface ActionRequest {
  request_id: string
  actor: { user_id: string }
  workspace: { id: string; slug?: string | null }
  mission_id: string
  agent_slug: string
  surface: string
  action?: string
  input: Input
  job_id?: string | null
  case_id?: string | null
  step_id?: string | null
  idempotency_key?: string | null
}

export interface ActionResult {
  status: 'ok' | 'error'
  [key: string]: unknown
}

export type ActionHandler = (request: ActionRequest) => ActionResult | Promise<ActionResult>

export interface Usage {
  sku: string
  quantity: number
  /** Studio counts each key once. A new one is made when it is left out. */
  key?: string
  costUsd?: number
}

export interface UsageReceipt {
  status: 'accepted' | 'duplicate' | 'rejected'
  reason?: string
}

/** Something that a step made. Studio loads it, keeps it and shows it under the step. */
export interface StepOutput {
  title: string
  content: string
  /** `text/markdown` when left out. */
  mediaType?: string
  /** The agent's own word for this kind of output. */
  type?: string
}

/** What a step's work is handed. */
export interface StepContext {
  output(output: StepOutput): void
  /** Shown beside the step. The run's cost is the one that `run` returns. */
  addCost(dollars: number): void
}

export interface Question {
  /** With the same keys as the start form's. */
  fields: Input[]
  /** A text to review, as Markdown. The field that `field` names starts as this text, for the person to change. */
  document?: { title?: string; text: string; field?: string }
  submitLabel?: string
}

/** What `run` is handed. */
export interface JobContext {
  id: string
  missionId: string
  input: Input
  /** Aborts when Studio stops the job, or the controller closes. */
  signal: AbortSignal
  /** Does a piece of the work, shown as a step on the run's page. */
  step<Value>(title: string, work: (step: StepContext) => Value | Promise<Value>): Promise<Value>
  /** Shows a form in Studio, as a step, and gives the person's answer by field id. Rejects if the job is stopped. */
  ask(title: string, question: Question): Promise<Input>
  /** Adds to the details that the run's page shows beside its steps. */
  setMetadata(metadata: Input): void
  /** Shows the job as waiting for a person who answers outside Studio, until the promise settles. */
  awaitPerson<Value>(reason: string, answer: Promise<Value>): Promise<Value>
  reportUsage(usage: Usage): Promise<UsageReceipt>
}

export interface JobOutcome {
  /** The job's product, as text. Without it, Studio takes the last output of a step. */
  result?: string
  cost?: number
}

export interface AgentDefinition {
  slug: string
  name?: string
  description?: string
  version?: string
  /** Says that the agent may be started with nobody watching. It needs the `job.start` action. */
  scheduledStart?: boolean
  timeoutSeconds?: number
  /** The start form, with the protocol's own field keys. */
  form?: { title?: string; fields: Input[] }
  /** The lists that form fields take their choices from. */
  resources?: Record<string, () => Input[] | Promise<Input[]>>
  billingCatalog?: { sku: string; unit: string; description?: string }[]
  /** Returns why the input is refused, or nothing to accept it. */
  check?(input: Input): string | undefined
  /** Does one job, in the background; it fails by throwing. Declares the actions that serve jobs. */
  run?(job: JobContext): Promise<JobOutcome | undefined> | Promise<void>
  /** False leaves `job.sync` out. */
  sync?: boolean
  /** False leaves `job.stop` out. */
  stop?: boolean
  /** False sends Studio no event when a job changes, so that it only learns by sync. */
  push?: boolean
  /** Handlers by action id. They replace those that `run` and `resources` give. */
  actions?: Record<string, ActionHandler>
}
