import type { Studio } from '@/lib/context/studio'
import { Prisma, type Tx } from '@/lib/db/client'
import { type Channel, enqueueMessages } from '../queue'

const QUEUE_BATCH = 250

function pendingOn(channel: Channel): Prisma.Sql {
  return Prisma.sql`state = 'pending' AND ("webhookId" IS NULL) = ${channel === 'email'}`
}

/** The one query of an idle round. */
export async function hasPendingDeliveries(db: Tx, channel: Channel): Promise<boolean> {
  const [{ found }] = await db.$queryRaw<[{ found: boolean }]>`
    SELECT EXISTS (SELECT FROM result_deliveries WHERE ${pendingOn(channel)}) AS found`
  return found
}

/** Makes jobs for a batch of new deliveries, which the engine leaves to this task. True if more may be waiting. */
export function queueDeliveries(studio: Studio, channel: Channel): Promise<boolean> {
  return studio.db.$transaction(async (tx) => {
    const deliveries = await tx.$queryRaw<{ id: string; webhookId: string | null }[]>`
      UPDATE result_deliveries SET queued = true WHERE id = ANY(ARRAY(
        SELECT id FROM result_deliveries WHERE ${pendingOn(channel)} AND NOT queued
        ORDER BY id LIMIT ${QUEUE_BATCH} FOR UPDATE SKIP LOCKED))
      RETURNING id, "webhookId"`
    await enqueueMessages(studio, tx, 'result', deliveries)
    return deliveries.length === QUEUE_BATCH
  })
}

/** Whether some chat has just had a message, so that its next result may be waiting. */
export async function isPacing({ db, clock }: Studio): Promise<boolean> {
  return (await db.alertWebhook.count({ where: { nextResultAt: { gt: clock.now() } } })) > 0
}

/**
 * For a restore. The original may have sent the results that were waiting, and those of the runs that had not ended,
 * so none of them is sent unless a person asks.
 */
export async function withholdUnsentResults(tx: Tx, now: Date): Promise<void> {
  await tx.resultDelivery.updateMany({
    where: { state: 'pending' },
    data: { state: 'withheld', problem: 'restored', problemDetail: null },
  })
  await tx.$executeRaw`
    INSERT INTO result_deliveries (id, "runId", "scheduleId", "createdAt", state, problem)
    SELECT gen_random_uuid(), runs.id, "scheduleId", ${now}, 'withheld', 'restored'
    FROM runs JOIN schedules ON schedules.id = "scheduleId"
    WHERE deliver IS NOT NULL AND runs.state IN ('starting', 'running', 'unknown')
      AND NOT EXISTS (SELECT FROM result_deliveries WHERE "runId" = runs.id)`
}
