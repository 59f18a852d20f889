import { chunk } from 'es-toolkit'
import { fromPrisma, type Job } from 'pg-boss'
import type { Studio } from '@/lib/context/studio'
import type { Tx } from '@/lib/db/client'

/**
 * Each kind of message has a queue for each channel. So a burst of results delays no alert, and a mail server that
 * hangs delays no webhook, nor the reverse.
 */
const QUEUES = {
  alert: { email: 'alert-emails', webhook: 'alerts' },
  result: { email: 'result-emails', webhook: 'results' },
}

export type MessageKind = keyof typeof QUEUES
export type Channel = keyof (typeof QUEUES)[MessageKind]

export const MAX_ATTEMPTS = 10

/** An attempt that its node has not touched for this long is given up, and counts as failed. */
export const HEARTBEAT_SECONDS = 30

/** The wait between attempts doubles from about a minute up to an hour. */
const JOB_OPTIONS = {
  retryLimit: MAX_ATTEMPTS - 1,
  retryDelay: 30,
  retryBackoff: true,
  retryDelayMax: 3600,
  heartbeatSeconds: HEARTBEAT_SECONDS,
}

const RECEIVERS_AT_ONCE = 10
const ALERTS_PER_BATCH = 1000

/** Its id is the message's. */
export type Attempt = Pick<Job, 'id' | 'name' | 'retryCount'>

/** Does nothing if the queues are there. Never call it inside a transaction. */
export async function openQueues({ boss }: Pick<Studio, 'boss'>, kind: MessageKind): Promise<void> {
  for (const queue of Object.values(QUEUES[kind])) await boss.createQueue(queue)
}

/** Empties the queues, and makes pg-boss forget when it last looked at them. Never call it inside a transaction. */
export async function resetQueues({ boss }: Pick<Studio, 'boss'>, kind: MessageKind): Promise<void> {
  for (const queue of Object.values(QUEUES[kind])) await boss.deleteQueue(queue)
  await openQueues({ boss }, kind)
}

/** Queues every alert message that is still to be sent. */
export async function requeueAlerts(studio: Pick<Studio, 'boss'>, tx: Tx): Promise<void> {
  const unsent = await tx.alertMessage.findMany({ where: { state: 'pending' }, select: { id: true, webhookId: true } })
  for (const some of chunk(unsent, ALERTS_PER_BATCH)) await enqueueMessages(studio, tx, 'alert', some)
}

/** A job's group is its receiver: a webhook, or the mail server. */
export async function enqueueMessages(
  { boss }: Pick<Studio, 'boss'>,
  tx: Tx,
  kind: MessageKind,
  messages: { id: string; webhookId: string | null }[],
): Promise<void> {
  for (const [channel, queue] of Object.entries(QUEUES[kind])) {
    const jobs = messages
      .filter(({ webhookId }) => channel === (webhookId ? 'webhook' : 'email'))
      .map(({ id, webhookId }) => ({ id, group: { id: webhookId ?? channel }, ...JOB_OPTIONS }))
    if (jobs.length > 0) await boss.insert(queue, jobs, { db: fromPrisma(tx) })
  }
}

export function recoverAbandoned({ boss }: Studio, kind: MessageKind, channel: Channel): Promise<void> {
  return boss.supervise(QUEUES[kind][channel])
}

/**
 * A receiver gets one message of a kind at a time from all nodes together, and none while it has asked for a rest.
 * Results also keep to a chat's rate.
 */
export async function claimAttempts(
  { boss, db, clock }: Studio,
  kind: MessageKind,
  channel: Channel,
): Promise<Attempt[]> {
  const ahead = { gt: clock.now() }
  const resting = await db.alertWebhook.findMany({
    where: { OR: [{ retryAt: ahead }, ...(kind === 'result' ? [{ nextResultAt: ahead }] : [])] },
    select: { id: true },
  })
  const options = { groupConcurrency: 1, ignoreGroups: resting.map(({ id }) => id) }
  const attempts: Attempt[] = []
  // pg-boss picks among the oldest jobs, which may all be one receiver's. Asking again passes over that receiver.
  for (let room = channel === 'email' ? 1 : RECEIVERS_AT_ONCE; room > 0; ) {
    const claimed = await boss.fetch(QUEUES[kind][channel], { ...options, batchSize: room })
    attempts.push(...claimed)
    room = claimed.length > 0 ? room - claimed.length : 0
  }
  return attempts
}

/** Shows pg-boss that this node is alive. It ignores the attempts that have ended. */
export async function touchAttempts({ boss }: Studio, attempts: Attempt[]): Promise<void> {
  if (attempts[0]) await boss.touch(attempts[0].name, attempts)
}

export async function endAttempt({ boss }: Studio, tx: Tx, attempt: Attempt, retry: boolean): Promise<void> {
  const options = { db: fromPrisma(tx) }
  await (retry ? boss.fail(attempt.name, attempt, null, options) : boss.deleteJob(attempt.name, attempt, options))
}
