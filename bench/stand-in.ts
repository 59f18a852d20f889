import { fork } from 'node:child_process'
import { once } from 'node:events'
import { range } from 'es-toolkit'
import { Pool } from 'undici'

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
  const url = `http://127.0.0.1:${port}`
  await warmUp(url)
  async function ask<Answer>(question: 'count' | 'take'): Promise<Answer> {
    child.send(question)
    return (await once(child, 'message'))[0]
  }
  return {
    url,
    count: () => ask('count'),
    take: () => ask('take'),
    stop: () => child.kill(),
  }
}

/** Gets its code compiled, so that what is measured is the contender. */
async function warmUp(url: string): Promise<void> {
  const pool = new Pool(url, { connections: 16 })
  const body = JSON.stringify({
    id: 'warm-up',
    params: { action: 'job.sync', agent_slug: 'agent-0', job_id: 'warm-up' },
  })
  await Promise.all(
    range(10_000).map(async () => (await pool.request({ path: '/', method: 'POST', body })).body.dump()),
  )
  await pool.close()
}
