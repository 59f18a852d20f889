import { v7 as newId } from 'uuid'
import type { DeliveryMemory, ResultDelivery, Tx } from '@/lib/db/client'
import { insertRows } from '@/lib/db/rows'
import type { Deliver, Recipients } from './deliver-schemas'
import { type ResultFacts, whyNoNews } from './news'

type NewDelivery = Pick<ResultDelivery, 'id' | 'runId' | 'scheduleId' | 'createdAt' | 'state'> &
  Partial<Pick<ResultDelivery, 'email' | 'webhookId' | 'problem'>>

type LastResult = Pick<DeliveryMemory, 'scheduleId' | 'resultHash' | 'resultDueAt'>

interface DeliverableRun extends ResultFacts {
  runId: string
  scheduleId: string
  dueAt: Date
}

export function newDeliveries(
  about: Pick<ResultDelivery, 'runId' | 'scheduleId' | 'createdAt'>,
  { emails, webhookIds }: Recipients,
): NewDelivery[] {
  const recipients = [...emails.map((email) => ({ email })), ...webhookIds.map((webhookId) => ({ webhookId }))]
  return recipients.map((recipient) => ({ ...about, ...recipient, id: newId(), state: 'pending' }))
}

/**
 * Records who gets the result of each of these runs, which have just succeeded and are stored so. Call it in that
 * transaction, with their agents locked. A periodic task sends the results.
 */
export async function recordDeliveries(
  tx: Tx,
  succeeded: { id: string; scheduleId: string | null }[],
  now: Date,
): Promise<void> {
  const recipients = await selectRecipients(
    tx,
    succeeded.flatMap(({ scheduleId }) => scheduleId ?? []),
  )
  if (recipients.size === 0) return
  const runIds = succeeded.filter(({ scheduleId }) => recipients.has(scheduleId ?? '')).map(({ id }) => id)
  const remembered = await tx.deliveryMemory.findMany({
    where: { scheduleId: { in: [...recipients.keys()] } },
    omit: { failingRecipients: true },
  })
  const lastResults = new Map(remembered.map((last) => [last.scheduleId, last]))

  const deliveries = (await selectDeliverable(tx, runIds)).flatMap((run): NewDelivery[] => {
    const { runId, scheduleId, hash, dueAt } = run
    const deliver = recipients.get(scheduleId) as Deliver
    const last = lastResults.get(scheduleId)
    // A late report of an older run does not replace a newer result.
    if (!last?.resultDueAt || last.resultDueAt <= dueAt) {
      lastResults.set(scheduleId, { scheduleId, resultHash: hash, resultDueAt: dueAt })
    }
    const about = { runId, scheduleId, createdAt: now }
    const problem = deliver.when === 'news' && whyNoNews(run, last?.resultHash)
    return problem ? [{ ...about, id: newId(), state: 'withheld', problem }] : newDeliveries(about, deliver)
  })
  await insertRows(tx, 'result_deliveries', deliveries)
  await saveLastResults(tx, [...lastResults.values()])
}

/** This is all that runs with no recipient cost: one statement for each batch, on an index that leaves them out. */
async function selectRecipients(tx: Tx, scheduleIds: string[]): Promise<Map<string, Deliver>> {
  if (scheduleIds.length === 0) return new Map()
  const schedules = await tx.$queryRaw<{ id: string; deliver: Deliver }[]>`
    SELECT id, deliver FROM schedules
    WHERE id = ANY(${scheduleIds}::uuid[]) AND deliver IS NOT NULL AND "deletedAt" IS NULL`
  return new Map(schedules.map(({ id, deliver }) => [id, deliver]))
}

/** Oldest first. A run that has a delivery already was held back by a restore. */
function selectDeliverable(tx: Tx, runIds: string[]): Promise<DeliverableRun[]> {
  return tx.$queryRaw`
    SELECT runs.id AS "runId", "scheduleId", "dueAt", "nothingNew", agents.kind = 'builtin' AS builtin,
      trimmed = '' AS empty, encode(sha256(convert_to(trimmed, 'UTF8')), 'hex') AS hash
    FROM runs JOIN agents ON agents.id = "agentId", btrim(coalesce(result, ''), ${' \t\r\n'}) AS trimmed
    WHERE runs.id = ANY(${runIds}::uuid[]) AND NOT EXISTS (SELECT FROM result_deliveries WHERE "runId" = runs.id)
    ORDER BY "dueAt", runs.id`
}

async function saveLastResults(tx: Tx, lastResults: LastResult[]): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO delivery_memories ("scheduleId", "resultHash", "resultDueAt")
    SELECT "scheduleId", "resultHash", "resultDueAt"
    FROM json_populate_recordset(NULL::delivery_memories, ${JSON.stringify(lastResults)}::json)
    ON CONFLICT ("scheduleId") DO UPDATE SET "resultHash" = excluded."resultHash", "resultDueAt" = excluded."resultDueAt"`
}
