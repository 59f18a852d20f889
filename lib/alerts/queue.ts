import { fromPrisma, type Job } from 'pg-boss'
import type { Studio } from '@/lib/core/studio'
import type { Tx } from '@/lib/db/client'

const QUEUE = 'alerts'

export const MAX_ATTEMPTS = 10

/** The wait doubles from about a minute up to an hour. An attempt whose node died is given up after two minutes. */
const RETRIES = {
  retryLimit: MAX_ATTEMPTS - 1,
  retryDelay: 30,
  retryBackoff: true,
  retryDelayMax: 3600,
  expireInSeconds: 120,
}

/** Its id is the message's. */
export type Attempt = Pick<Job, 'id' | 'retryCount'>

/** Does nothing if the queue is there. Never call it inside a transaction. */
export function openQueue({ boss }: Pick<Studio, 'boss'>): Promise<void> {
  return boss.createQueue(QUEUE)
}

export async function enqueueMessages(
  { boss }: Pick<Studio, 'boss'>,
  tx: Tx,
  messages: { id: string }[],
): Promise<void> {
  const jobs = messages.map(({ id }) => ({ id, ...RETRIES }))
  if (jobs.length > 0) await boss.insert(QUEUE, jobs, { db: fromPrisma(tx) })
}

export function recoverAbandoned({ boss }: Studio): Promise<void> {
  return boss.supervise(QUEUE)
}

export function claimAttempts({ boss }: Studio, batchSize: number): Promise<Attempt[]> {
  return boss.fetch(QUEUE, { batchSize })
}

export async function endAttempt({ boss }: Studio, tx: Tx, attempt: Attempt, retry: boolean): Promise<void> {
  const options = { db: fromPrisma(tx) }
  await (retry ? boss.fail(QUEUE, attempt, null, options) : boss.deleteJob(QUEUE, attempt, options))
}
