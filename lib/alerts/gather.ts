import { keyBy, pick, uniq } from 'es-toolkit'
import { v7 as newId } from 'uuid'
import type { Studio } from '@/lib/core/studio'
import { Prisma, type Tx } from '@/lib/db/client'
import { saveGatheringMessages, type TakenEvent, takeAlertEvents, tryLockGathering } from '@/lib/db/sql/alerts'
import { loadAudience, type Recipient, recipientKey } from './audience'
import { addToDigest, closingTime, type Digest, EMPTY_DIGEST, type Item } from './digest'
import type { AlertKind } from './kinds'
import { enqueueMessages } from './queue'

/** Small enough that a start never waits long for the embedded database's one connection. */
export const GATHER_BATCH = 250

/** Moves one batch of events into their recipients' messages. True if more work is waiting. */
export function gatherBatch(studio: Studio): Promise<boolean> {
  return studio.db.$transaction(async (tx) => {
    if (!(await tryLockGathering(tx))) return false
    const now = studio.clock.now()
    const taken = await takeAlertEvents(tx, GATHER_BATCH)
    const events = taken.filter(({ deleted }) => !deleted)
    if (events.length > 0) await addToMessages(tx, events, now)
    // No message leaves while events wait, or one cause would be told in two.
    return taken.length === GATHER_BATCH || (await closeMessages(studio, tx, now)) === GATHER_BATCH
  })
}

async function addToMessages(tx: Tx, events: TakenEvent[], now: Date): Promise<void> {
  const recipientsOf = await loadAudience(tx, events)
  const news = new Map<string, { recipient: Recipient; events: { kind: AlertKind; item: Item }[] }>()
  for (const event of events) {
    const item = toItem(event)
    for (const recipient of recipientsOf(event)) {
      const entry = news.get(recipientKey(recipient)) ?? { recipient, events: [] }
      entry.events.push({ kind: event.kind, item })
      news.set(recipientKey(recipient), entry)
    }
  }

  const userIds = uniq([...news.values()].map(({ recipient }) => recipient.userId))
  const gathering = await tx.alertMessage.findMany({ where: { state: 'gathering', userId: { in: userIds } } })
  const byRecipient = keyBy(gathering, recipientKey)
  const messages = [...news].map(([key, { recipient, events }]) => {
    const { id, createdAt, groups, counted } = byRecipient[key] ?? { id: newId(), createdAt: now, ...EMPTY_DIGEST }
    const digest = addToDigest({ groups, counted } as Digest, events)
    return { ...recipient, ...digest, id, createdAt, closesAt: closingTime(createdAt, now) }
  })
  await saveGatheringMessages(tx, messages, now)
}

function toItem(event: TakenEvent): Item {
  const facts = pick(event, ['name', 'agent', 'agentName', 'missionId', 'scheduleId', 'runId', 'reason'])
  return { ...facts, at: event.at.toISOString() }
}

async function closeMessages(studio: Studio, tx: Tx, now: Date): Promise<number> {
  const closed = await tx.alertMessage.updateManyAndReturn({
    where: { state: 'gathering', closesAt: { lte: now } },
    data: { state: 'pending', counted: Prisma.DbNull },
    select: { id: true },
    limit: GATHER_BATCH,
  })
  await enqueueMessages(studio, tx, closed)
  return closed.length
}
