import { fork } from 'node:child_process'
import { once } from 'node:events'

export interface Behaviour {
  /** One agent in ten takes requests and never answers. Its jobs are not counted. */
  hangs?: boolean
  /** How long a job runs. By default it ends with its answer. */
  jobMs?: number
}

export interface StandIn {
  url: string
  count(): Promise<number>
  /** The instants at which starts have arrived since the last call. */
  take(): Promise<number[]>
  stop(): void
}

export async function startStandIn(behaviour: Behaviour): Promise<StandIn> {
  const child = fork(new URL('stand-in-server.ts', import.meta.url), [JSON.stringify(behaviour)])
  const [port] = await once(child, 'message')
  async function ask<Answer>(question: 'count' | 'take'): Promise<Answer> {
    child.send(question)
    return (await once(child, 'message'))[0]
  }
  return {
    url: `http://127.0.0.1:${port}`,
    count: () => ask('count'),
    take: () => ask('take'),
    stop: () => child.kill(),
  }
}
