import { randomUUID } from 'node:crypto'
import { isEmptyObject } from 'es-toolkit'
import { LRUCache } from 'lru-cache'
import { ACTIONS, EVENTS } from '@/lib/protocol/names'
import { contextOfStep, documentOf, findOutput, type Step, stateOfStep } from './steps'
import type { StudioClient } from './studio-client'
import type { ActionRequest, ActionResult, AgentDefinition, Input, JobContext, JobOutcome, Question } from './types'

const MAX_REMEMBERED_JOBS = 100_000

type FinalStatus = 'completed' | 'failed' | 'cancelled'

interface Job {
  id: string
  agent: AgentDefinition
  missionId: string
  status: 'active' | 'awaiting' | FinalStatus
  steps: Step[]
  metadata: Input
  outcome: JobOutcome & { message?: string }
  stopper: AbortController
  /** Pushes leave one after another, so that an older state never overtakes a newer one. */
  pushed: Promise<void>
}

type JobAction = (agent: AgentDefinition, request: ActionRequest) => ActionResult

export interface Jobs {
  actions: Record<string, JobAction>
  /** The document of the question that the request's step asks, if it still does. */
  findQuestion(agent: AgentDefinition, request: ActionRequest): Input | undefined
  abortAll(): void
}

export function refusal(code: string, message: string): ActionResult {
  return { status: 'error', effects: [], errors: [{ code, message }] }
}

/** Runs jobs in the background and keeps them in memory. */
export function createJobs(studio: StudioClient): Jobs {
  const jobs = new LRUCache<string, Job>({ max: MAX_REMEMBERED_JOBS })

  function move(job: Job, status: Job['status'], outcome: Job['outcome'] = {}): void {
    if (job.stopper.signal.aborted || (job.status !== 'active' && job.status !== 'awaiting')) return
    job.status = status
    job.outcome = outcome
    if (job.agent.push === false) return
    const state = stateOf(job)
    // A lost push costs nothing but time, since Studio also asks.
    job.pushed = job.pushed.then(() => studio.sendJobEvent(EVENTS.jobUpdated, job.id, state)).catch(() => {})
  }

  async function runStep<Value>(job: Job, title: string, work: (step: Step) => Value | Promise<Value>): Promise<Value> {
    job.stopper.signal.throwIfAborted()
    const step: Step = { id: String(job.steps.length + 1), title, status: 'active', outputs: [] }
    job.steps.push(step)
    try {
      const value = await work(step)
      step.status = 'completed'
      return value
    } catch (error) {
      step.status = job.stopper.signal.aborted ? 'cancelled' : 'failed'
      throw error
    }
  }

  function ask(job: Job, step: Step, question: Question): Promise<Input> {
    const { signal } = job.stopper
    return new Promise((resolve, reject) => {
      function settle(status: Step['status']): void {
        signal.removeEventListener('abort', cancel)
        Object.assign(step, { status, asking: undefined })
        move(job, job.steps.some(({ asking }) => asking) ? 'awaiting' : 'active')
      }
      function cancel(): void {
        settle('cancelled')
        reject(signal.reason)
      }
      function answer(input: Input): void {
        settle('completed')
        resolve(input)
      }
      signal.addEventListener('abort', cancel)
      Object.assign(step, { status: 'awaiting', asking: { question, answer } })
      move(job, 'awaiting')
    })
  }

  function contextOf(job: Job, input: Input): JobContext {
    return {
      id: job.id,
      missionId: job.missionId,
      input,
      signal: job.stopper.signal,
      step: (title, work) => runStep(job, title, (step) => work(contextOfStep(step))),
      ask: (title, question) => runStep(job, title, (step) => ask(job, step, question)),
      setMetadata: (metadata) => void Object.assign(job.metadata, structuredClone(metadata)),
      awaitPerson(reason, answer) {
        move(job, 'awaiting', { message: reason })
        return answer.finally(() => move(job, 'active'))
      },
      reportUsage: (usage) => studio.reportUsage(job.agent, job.id, usage),
    }
  }

  async function work(job: Job, input: Input): Promise<void> {
    try {
      move(job, 'completed', (await job.agent.run?.(contextOf(job, input))) ?? {})
    } catch (error) {
      move(job, 'failed', { message: error instanceof Error ? error.message : String(error) })
    }
  }

  function start(agent: AgentDefinition, request: ActionRequest): ActionResult {
    const problem = agent.check?.(request.input)
    if (problem) return refusal('invalid_input', problem)
    const job: Job = {
      id: request.job_id ?? randomUUID(),
      agent,
      missionId: request.mission_id,
      status: 'active',
      steps: [],
      metadata: {},
      outcome: {},
      stopper: new AbortController(),
      pushed: Promise.resolve(),
    }
    jobs.set(`${agent.slug} ${job.id}`, job)
    void work(job, structuredClone(request.input))
    return answer('job.started', job)
  }

  function findJob(agent: AgentDefinition, request: ActionRequest): Job | undefined {
    return jobs.get(`${agent.slug} ${request.job_id}`)
  }

  function onKnownJob(act: (job: Job, request: ActionRequest) => ActionResult): JobAction {
    return (agent, request) => {
      const job = findJob(agent, request)
      return job ? act(job, request) : refusal('job_not_found', 'This agent does not know the job.')
    }
  }

  return {
    actions: {
      [ACTIONS.start]: start,
      [ACTIONS.sync]: onKnownJob((job) => answer('job.synced', job)),
      [ACTIONS.stop]: onKnownJob((job) => {
        if (job.status === 'active' || job.status === 'awaiting') job.status = 'cancelled'
        job.stopper.abort()
        return answer('job.stopped', job)
      }),
      [ACTIONS.submit]: onKnownJob(submit),
      [ACTIONS.getOutput]: onKnownJob(getOutput),
    },
    findQuestion(agent, request) {
      const step = findJob(agent, request)?.steps.find(({ id }) => id === request.step_id)
      return step?.asking && documentOf(step.title, step.asking.question)
    },
    abortAll() {
      for (const job of jobs.values()) job.stopper.abort()
    },
  }
}

/** Unlike the SDK, it takes one answer for each question. */
function submit(job: Job, { case_id, step_id, input }: ActionRequest): ActionResult {
  const asking = job.steps.find(({ id }) => id === step_id)?.asking
  if (!asking) return refusal('not_awaiting', 'This step does not await an answer.')
  asking.answer(structuredClone(input))
  const effect = { type: 'step.awaiting.submitted', job_id: job.id, case_id, step_id, status: 'completed' }
  return { status: 'ok', effects: [effect], job_state: stateOf(job) }
}

function getOutput(job: Job, { input }: ActionRequest): ActionResult {
  const reference = input.artifact as Input | undefined
  const output = findOutput(job.steps, reference?.id)
  if (!output) return refusal('artifact_not_found', 'This job has no such output.')
  return { status: 'ok', effects: [{ type: 'artifact.loaded', artifact: { ...reference, content: output.content } }] }
}

function answer(type: string, job: Job): ActionResult {
  return { status: 'ok', effects: [{ type, job_id: job.id, status: job.status }], job_state: stateOf(job) }
}

function stateOf({ id, agent, missionId, status, steps, metadata, outcome }: Job): Input {
  const { cost, message, result } = outcome
  const title = agent.name ?? agent.slug
  const onlyCase = { id, lane: 'work', title, status, metadata: { ...metadata }, steps: steps.map(stateOfStep) }
  return {
    job: {
      id,
      agent_slug: agent.slug,
      mission_id: missionId,
      status,
      source: { type: 'fresh_start' },
      information: { message, result, cost: cost === undefined ? undefined : { total_cost: cost } },
    },
    cases: steps.length > 0 || !isEmptyObject(metadata) ? [onlyCase] : [],
  }
}
