import { chunk, groupBy, sortBy } from 'es-toolkit'
import { fromPrisma, type JobAttempt, type PgBoss } from 'pg-boss'
import { v7 as newId } from 'uuid'
import { pagesById } from '@/lib/base/batches'
import { later, SECOND } from '@/lib/base/time'
import type { Db, Tx } from '@/lib/db/client'
import { patchRows } from '@/lib/db/rows'
import type { AgentRow } from './row'

export const DELIVERY_QUEUE = 'deliveries'
/** A node can take a delivery this long before its instant, which leaves it the time to check the guards. */
export const TAKE_AHEAD_MS = 20 * SECOND
/** A node that has not touched its deliveries for this long loses them. */
export const HEARTBEAT_SECONDS = 10

const RUNS_PER_DELIVERY = 250
const DELIVERIES_PER_PAGE = 100

/** One pg-boss job, which lists runs to send at one instant. Runs that no longer carry its id are ignored. */
export interface Delivery {
  id: string
  at: Date
  runs: AgentRow[]
}

/** With the number of the attempt, which pg-boss checks when the delivery is touched or ended. */
export type TakenDelivery = Delivery & JobAttempt

export type DueRun = AgentRow & { dueAt: Date }

interface JobData {
  at: number
  runs: [id: string, agentId: string][]
}

export function toDeliveries(runs: DueRun[]): Delivery[] {
  return Object.entries(groupBy(runs, ({ dueAt }) => dueAt.getTime())).flatMap(([at, due]) =>
    chunk(sortBy(due, ['agentId']), RUNS_PER_DELIVERY).map((some) => ({
      id: newId(),
      at: new Date(Number(at)),
      runs: some,
    })),
  )
}

export function deliveryIdsByRun(deliveries: Delivery[]): Map<string, string> {
  return new Map(deliveries.flatMap(({ id, runs }) => runs.map((run) => [run.id, id])))
}

export function createStartQueue(boss: PgBoss): Promise<void> {
  // The run's own row decides when to give up, so the queue never does.
  return boss.createQueue(DELIVERY_QUEUE, { heartbeatSeconds: HEARTBEAT_SECONDS, retryLimit: 1_000_000 })
}

export async function enqueueDeliveries(boss: PgBoss, tx: Tx, deliveries: Delivery[]): Promise<void> {
  if (deliveries.length === 0) return
  const jobs = deliveries.map(({ id, at, runs }) => ({
    id,
    data: { at: at.getTime(), runs: runs.map((run) => [run.id, run.agentId]) } satisfies JobData,
    startAfter: later(at, -TAKE_AHEAD_MS),
  }))
  await boss.insert(DELIVERY_QUEUE, jobs, { db: fromPrisma(tx) })
}

/** Queues runs that are already stored. */
export async function enqueueRuns(boss: PgBoss, tx: Tx, runs: DueRun[]): Promise<void> {
  const deliveries = toDeliveries(runs)
  const patches = [...deliveryIdsByRun(deliveries)].map(([id, deliveryId]) => ({ id, deliveryId }))
  await patchRows(tx, 'runs', patches)
  await enqueueDeliveries(boss, tx, deliveries)
}

/** Takes deliveries that are due soon. They come back to the queue unless they are touched or deleted. */
export async function takeDeliveries(boss: PgBoss, most: number): Promise<TakenDelivery[]> {
  const jobs = await boss.fetch<JobData>(DELIVERY_QUEUE, { batchSize: most })
  return jobs.map(({ id, retryCount, data }) => ({
    id,
    retryCount,
    at: new Date(data.at),
    runs: data.runs.map(([runId, agentId]) => ({ id: runId, agentId })),
  }))
}

/**
 * Queues every unsent run again under its own delivery id, which changes nothing if that job still exists. This is
 * needed because a backup holds no jobs, and pg-boss drops those that it has kept for too long.
 */
export async function requeueUnsentRuns(boss: PgBoss, db: Db, now: Date): Promise<void> {
  const selectAfter = (afterId: string, limit: number): Promise<Delivery[]> => db.$queryRaw`
    SELECT "deliveryId" AS id, greatest(min("dueAt"), ${now}) AS at,
      json_agg(json_build_object('id', id, 'agentId', "agentId")) AS runs
    FROM runs WHERE open AND state IN ('planned', 'starting') AND "deliveryId" > ${afterId}::uuid
    GROUP BY 1 ORDER BY 1 LIMIT ${limit}`
  for await (const page of pagesById(DELIVERIES_PER_PAGE, selectAfter)) await enqueueDeliveries(boss, db, page)
}
