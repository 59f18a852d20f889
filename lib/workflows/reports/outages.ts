import type { Actor } from '@/lib/base/actor'
import { type Page, readCursor, toPage } from '@/lib/base/paging'
import { instantSchema } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import type { Outage, Tx } from '@/lib/db/client'
import { selectionOf } from '@/lib/workflows/history/filter'
import { type RunSelection, selectionSql } from '@/lib/workflows/history/selection-sql'
import type { OutagesQuery, OutageView } from './outage-schemas'

/** An outage can leave several rows for every schedule, so only this many are read to count its runs. */
const MAX_ROWS_COUNTED = 500

/** Newest first. An outage is the whole installation's, so a workspace sees all those since it was created. */
export async function listOutages(
  studio: Studio,
  actor: Actor,
  { at, cursor, limit }: OutagesQuery,
): Promise<Page<OutageView>> {
  const { db } = studio
  const rows = await db.outage.findMany({
    where: {
      startedAt: { lt: readCursor(cursor, instantSchema) },
      dueFrom: { lte: at },
      endedAt: { gt: await creationOf(db, actor), gte: at },
    },
    orderBy: { startedAt: 'desc' },
    take: limit + 1,
  })
  const { items, nextCursor } = toPage(rows, limit, ({ startedAt }) => startedAt)
  const missed = await selectionOf(studio, actor, { reason: 'missed' })
  return { items: await Promise.all(items.map((outage) => viewOutage(db, missed, outage))), nextCursor }
}

export async function countOutages(tx: Tx, actor: Actor, since: Date): Promise<number> {
  return tx.outage.count({ where: { endedAt: { gt: await creationOf(tx, actor), gte: since } } })
}

async function creationOf(tx: Tx, { workspaceId }: Actor): Promise<Date> {
  return (await tx.workspace.findUniqueOrThrow({ where: { id: workspaceId }, select: { createdAt: true } })).createdAt
}

async function viewOutage(tx: Tx, missed: RunSelection, outage: Outage): Promise<OutageView> {
  const { startedAt, endedAt, dueFrom, cause } = outage
  const [{ runs, rows }] = await tx.$queryRaw<[{ runs: number; rows: number }]>`
    SELECT coalesce(sum("slotCount"), 0)::float AS runs, count(*)::int AS rows FROM (
      SELECT "slotCount" FROM runs WHERE ${selectionSql(missed)} AND "dueAt" BETWEEN ${dueFrom} AND ${endedAt}
      LIMIT ${MAX_ROWS_COUNTED + 1}) counted`
  const more = rows > MAX_ROWS_COUNTED
  return {
    startedAt: startedAt.toISOString(),
    endedAt: endedAt.toISOString(),
    cause,
    missed: { runs: more ? MAX_ROWS_COUNTED : runs, more, from: dueFrom.toISOString(), to: endedAt.toISOString() },
  }
}
