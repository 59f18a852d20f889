// What every peer is told, and the one thing that its jobs do.
import { randomUUID } from 'node:crypto'
import { Pool } from 'undici'

export const setting = JSON.parse(process.argv[2])
export const indexes = Array.from({ length: setting.size }, (_, index) => index)

const CONNECTIONS = 64
const pool = new Pool(setting.standInUrl, { connections: CONNECTIONS })

export async function sendStart(index) {
  const id = randomUUID()
  const params = { action: 'job.start', agent_slug: `agent-${index % setting.agents}`, job_id: id, input: { index } }
  const { body } = await pool.request({
    path: '/a2a',
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ jsonrpc: '2.0', id, method: 'supervaizer/action.invoke', params }),
  })
  await body.dump()
}

export async function inTurns(work) {
  for (let from = 0; from < indexes.length; from += 100) await Promise.all(indexes.slice(from, from + 100).map(work))
}

/** Opens the connections, so that no peer pays for them in its first round. */
export async function ready() {
  const warmUp = async () => (await pool.request({ path: '/', method: 'GET' })).body.dump()
  await Promise.all(Array.from({ length: CONNECTIONS }, warmUp))
  process.send('ready')
}
