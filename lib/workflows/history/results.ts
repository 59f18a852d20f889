import { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { type Page, readCursor, toPage } from '@/lib/base/paging'
import { idSchema, isoSchema, pageQuery } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import { Prisma } from '@/lib/db/client'
import { selectRunPage } from '@/lib/subjects/runs/sql'
import { findSchedule } from '@/lib/subjects/schedules/find'
import { HAS_RESULT } from '@/lib/subjects/schedules/success-sql'
import { runFilterSql } from './filter'
import { positionSchema } from './list'

export const listResultsSchema = z.strictObject({ id: idSchema, ...pageQuery })

export const listedResultSchema = z.object({
  runId: z.uuid().describe('Read the run for the text of its result'),
  origin: z.enum(['schedule', 'manual']),
  dueAt: isoSchema,
})

export type ListedResult = z.output<typeof listedResultSchema>

/** The schedule's runs that succeeded and had something to report, newest first. */
export async function listResults(
  studio: Studio,
  actor: Actor,
  { id, limit, cursor }: z.output<typeof listResultsSchema>,
): Promise<Page<ListedResult>> {
  await findSchedule(studio.db, actor, id)
  const condition = Prisma.sql`${await runFilterSql(studio, actor, { scheduleId: id })} AND ${HAS_RESULT}`
  const rows = await selectRunPage(studio.db, condition, readCursor(cursor, positionSchema), limit + 1)
  const { items, nextCursor } = toPage(rows, limit, (run) => ({ dueAt: run.dueAt, id: run.id }))
  return {
    items: items.map((run) => ({ runId: run.id, origin: run.origin, dueAt: run.dueAt.toISOString() })),
    nextCursor,
  }
}
