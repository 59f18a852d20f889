import { once } from 'node:events'
import type { Clock } from '@/lib/base/clock'
import type { DrivenAgent, Driver } from '@/lib/context/driver'
import type { Answer, Job } from '@/lib/protocol/job'
import { failure } from '../scripted-agent'
import { type ModelAgent, obstacleAt, type World } from './world'

const UNREACHABLE = failure('agent_unreachable', false)

/** An agent that honours idempotency keys, and keeps the world's record of what it was sent and what it said. */
export function modelDriver(world: World, stored: DrivenAgent, clock: Clock): Driver {
  const agent = world.agents.find(({ id }) => id === stored.id) as ModelAgent
  const now = (): number => clock.now().getTime()

  async function sync({ id }: Job): Promise<Answer> {
    if (agent.fault === 'down') return UNREACHABLE
    const job = world.jobs.get(id)
    if (!job) return { kind: 'refused', message: 'No such job' }
    if (now() < job.endsAt) return { kind: 'accepted', report: { status: 'running' } }
    world.said.set(id, job.ending)
    return { kind: 'accepted', report: { status: job.ending } }
  }

  async function start(job: Job, signal: AbortSignal): Promise<Answer> {
    const { fault, behaviour, during } = agent
    const at = now()
    const obstacle = obstacleAt(world, agent, at)
    const withdrawn = during.withdrawn.holdsAt(at)
    world.attempts.push({ jobId: job.id, input: job.input, at, obstacle, withdrawn, inDoubt: fault === 'error' })
    if (fault === 'down') return UNREACHABLE
    if (fault === 'error') return failure('agent_error', true)
    if (!world.jobs.has(job.id)) {
      if (fault === 'refuse') {
        world.said.set(job.id, 'refused')
        return { kind: 'refused', message: 'Not today' }
      }
      world.jobs.set(job.id, { startedAt: at, endsAt: at + behaviour.jobMs, ending: behaviour.ending })
    }
    if (fault === 'hang' && !signal.aborted) await once(signal, 'abort')
    return fault === 'hang' || fault === 'lose_answer' ? failure('no_answer', true) : sync(job)
  }

  function stop(asked: Job): Promise<Answer> {
    const job = world.jobs.get(asked.id)
    if (job && now() < job.endsAt && agent.fault !== 'down') Object.assign(job, { endsAt: now(), ending: 'cancelled' })
    return sync(asked)
  }

  return {
    repeatable: stored.schedulable,
    warmUp: async () => {},
    prepareStart: (job) => (signal) => start(job, signal).then((answer) => () => answer),
    sync,
    stop: stored.canStop ? stop : undefined,
    form: async () => ({ kind: 'form', form: null }),
  }
}
