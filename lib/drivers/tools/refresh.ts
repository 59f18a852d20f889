import { setTimeout as wait } from 'node:timers/promises'
import { retry } from 'es-toolkit'
import type { Job } from 'pg-boss'
import { SECOND } from '@/lib/base/time'
import type { Studio } from '@/lib/context/studio'
import { hashToken } from '@/lib/subjects/auth/tokens'
import { loseAuthorization } from '@/lib/subjects/tool-servers/authorization'
import type { ToolServerRow } from '@/lib/subjects/tool-servers/find'
import { type Grant, OAUTH_TIMEOUT_MS, refreshGrant } from './oauth'

export type ToolStudio = Pick<Studio, 'db' | 'boss' | 'clock' | 'secrets' | 'log'>

/**
 * A refresh token may be good for one use, and a second use may revoke the whole grant. So each refresh is a pg-boss
 * job with the tool server's id, which only one node can take. The others wait for the row to change.
 */
const QUEUE = 'tool-token-refreshes'
const POLL_MS = 200
const STORE_RETRIES = 10
const QUEUE_OPTIONS = {
  // A node that holds the job for longer than a refresh and its storing can take is dead.
  expireInSeconds: OAUTH_TIMEOUT_MS / SECOND + STORE_RETRIES + 10,
  retryLimit: 1_000_000,
}
const MAX_POLLS = (2 * QUEUE_OPTIONS.expireInSeconds * SECOND) / POLL_MS

type RefreshJob = Job<{ grantHash: string }>

/** This node's refreshes under way, by the sealed grant that they replace. Its runs share one wait. */
const underWay = new WeakMap<ToolStudio['db'], Map<string, Promise<ToolServerRow | null>>>()

export function openGrant({ secrets }: Pick<Studio, 'secrets'>, sealedGrant: string): Grant {
  return JSON.parse(secrets.open(sealedGrant))
}

/**
 * Has the grant replaced, and gives the row as it is then: with new tokens, or with none if the authorisation is lost.
 * It takes no signal, since stopping half way could lose the only valid refresh token.
 */
export function replaceGrant(studio: ToolStudio, id: string, sealedGrant: string): Promise<ToolServerRow | null> {
  const ours = underWay.get(studio.db) ?? new Map()
  underWay.set(studio.db, ours)
  if (!ours.has(sealedGrant)) {
    const replaced = awaitRefresh(studio, id, sealedGrant).finally(() => ours.delete(sealedGrant))
    ours.set(sealedGrant, replaced)
  }
  return ours.get(sealedGrant)
}

function readServer({ db }: ToolStudio, id: string): Promise<ToolServerRow | null> {
  return db.toolServer.findUnique({ where: { id }, omit: { tools: true } })
}

async function awaitRefresh(studio: ToolStudio, id: string, sealedGrant: string): Promise<ToolServerRow | null> {
  const { boss, log } = studio
  for (let poll = 0; poll < MAX_POLLS; poll++) {
    const server = await readServer(studio, id)
    if (server?.sealedGrant !== sealedGrant) return server
    if (poll === 0) await boss.createQueue(QUEUE, QUEUE_OPTIONS)
    await boss.insert(QUEUE, [{ id, data: { grantHash: hashToken(sealedGrant) } }])
    const [job] = await boss.fetch<RefreshJob['data']>(QUEUE, { ignoreStartAfter: true })
    if (!job) await Promise.all([boss.supervise(QUEUE), wait(POLL_MS)])
    else if (job.id === id) await work(studio, job)
    // Whoever waits for that other server tries again, and learns the cause.
    else await work(studio, job).catch(() => log.warn({ toolServerId: job.id }, 'A token could not be refreshed'))
  }
  throw Object.assign(new Error('No node refreshed the token in time'), { code: 'ETIMEDOUT' })
}

async function work(studio: ToolStudio, job: RefreshJob): Promise<void> {
  try {
    const server = await readServer(studio, job.id)
    if (server?.sealedGrant && hashToken(server.sealedGrant) === job.data.grantHash) {
      await refresh(studio, server, server.sealedGrant)
    }
  } finally {
    await studio.boss.deleteJob(QUEUE, job)
  }
}

async function refresh(studio: ToolStudio, server: ToolServerRow, sealedGrant: string): Promise<void> {
  const { db, clock, secrets } = studio
  const grant = openGrant(studio, sealedGrant)
  const grantedAt = clock.now()
  const renewed = grant.tokens.refresh_token && (await refreshGrant(grant, grant.tokens.refresh_token))
  if (!renewed) return loseAuthorization(studio, server)
  const data = { sealedGrant: secrets.seal(JSON.stringify(renewed)), grantedAt }
  // The old refresh token may be spent by now, so a short outage of the database must not drop the new one.
  await retry(() => db.toolServer.updateMany({ where: { id: server.id, sealedGrant }, data }), {
    retries: STORE_RETRIES,
    delay: SECOND,
  })
}
