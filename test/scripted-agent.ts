import { once } from 'node:events'
import type { Clock } from '@/lib/base/clock'
import type { DrivenAgent, Driver } from '@/lib/context/driver'
import type { Answer, CallFailure, Job, JobReport } from '@/lib/protocol/job'
import type { RequestAnswer } from '@/lib/protocol/requests'

/** An agent in memory, behind the engine's own interface. It honours idempotency keys, and tests script the rest. */
export interface ScriptedAgent {
  id: string
  slug: string
  /** Every start that reached it, repeats included. */
  starts: (Job & { at: Date })[]
  stops: string[]
  /** What it says of each job that it has accepted. */
  jobs: Map<string, JobReport>
  /** Decides each start. By default the job succeeds at once. */
  onStart: (job: Job) => Script
  /** Every answer to a request that reached it, and what it then says of the job. By default the job succeeds. */
  answers: RequestAnswer[]
  onAnswer: (answer: RequestAnswer) => JobReport
  /** While set, no call reaches it. */
  down: boolean
  /** While set, it refuses to stop a job, in these words. */
  stopRefusal?: string | null
}

/** Accept the job with this report, give another answer, or accept it and lose or never send the answer. */
type Script = JobReport | Exclude<Answer, { kind: 'accepted' }> | 'lose_answer' | 'hang'

export function failure(
  cause: CallFailure,
  mayHaveArrived: boolean,
  retryable = true,
): Extract<Answer, { kind: 'failed' }> {
  return { kind: 'failed', cause, mayHaveArrived, retryable }
}

export function createScriptedAgent(id: string, slug: string): ScriptedAgent {
  const succeed = (): JobReport => ({ status: 'succeeded' })
  return {
    id,
    slug,
    starts: [],
    stops: [],
    answers: [],
    jobs: new Map(),
    onStart: succeed,
    onAnswer: succeed,
    down: false,
  }
}

export function scriptedDriver(agent: ScriptedAgent, stored: DrivenAgent, clock: Clock): Driver {
  const unreachable = failure('agent_unreachable', false)

  async function sync({ id }: Job): Promise<Answer> {
    if (agent.down) return unreachable
    const report = agent.jobs.get(id)
    return report ? { kind: 'accepted', report } : { kind: 'refused', message: 'No such job' }
  }

  async function start(job: Job, signal: AbortSignal): Promise<Answer> {
    if (agent.down) return unreachable
    agent.starts.push({ ...job, at: clock.now() })
    const script = agent.onStart(job)
    if (typeof script === 'object' && 'kind' in script) return script
    if (!agent.jobs.has(job.id)) agent.jobs.set(job.id, typeof script === 'object' ? script : { status: 'running' })
    if (script === 'hang' && !signal.aborted) await once(signal, 'abort')
    return typeof script === 'string' ? failure('no_answer', true) : sync(job)
  }

  async function stop(job: Job): Promise<Answer> {
    if (agent.down) return unreachable
    if (agent.stopRefusal) return { kind: 'refused', message: agent.stopRefusal }
    agent.stops.push(job.id)
    if (agent.jobs.has(job.id)) agent.jobs.set(job.id, { status: 'cancelled' })
    return sync(job)
  }

  async function answer(job: Job, given: RequestAnswer): Promise<Answer> {
    if (agent.down) return unreachable
    agent.answers.push(given)
    agent.jobs.set(job.id, agent.onAnswer(given))
    return sync(job)
  }

  return {
    answer,
    repeatable: stored.schedulable,
    warmUp: async () => {},
    prepareStart: (job) => (signal) => start(job, signal).then((answer) => () => answer),
    sync: stored.syncAction ? sync : undefined,
    stop: stored.canStop ? stop : undefined,
    form: async () => ({ kind: 'form', form: null }),
  }
}
