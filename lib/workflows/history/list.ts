import { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { readCursor, toPage } from '@/lib/base/paging'
import { instantSchema, pageOf } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import { anyOf } from '@/lib/db/rows'
import { type listRunsSchema, type RunDetail, runSchema } from '@/lib/subjects/runs/schemas'
import { selectRunPage } from '@/lib/subjects/runs/sql'
import { selectionOf } from './filter'
import { findRun } from './find'
import { withExcerpts } from './search/excerpts'
import { searchRuns } from './search/search'
import { boundedSelectionSql } from './selection-sql'
import { viewRunInFull, viewRuns } from './view'

export const positionSchema = z.object({ dueAt: instantSchema, id: z.uuid() })

export const runPageSchema = pageOf(runSchema).extend({
  indexing: z
    .literal(true)
    .optional()
    .describe('With a `search`: some runs cannot be found yet, as just after a large burst or an upgrade'),
})

type RunPage = z.output<typeof runPageSchema>
type ListQuery = z.output<typeof listRunsSchema>

export async function listRuns(studio: Studio, actor: Actor, query: ListQuery): Promise<RunPage> {
  const page = await listRunsWithoutExcerpts(studio, actor, query)
  return query.search ? { ...page, items: await withExcerpts(studio.db, page.items, query.search) } : page
}

export async function listRunsWithoutExcerpts(
  studio: Studio,
  actor: Actor,
  { limit, cursor, search, ...filter }: ListQuery,
): Promise<RunPage> {
  const { db } = studio
  const before = readCursor(cursor, positionSchema)
  const selection = await selectionOf(studio, actor, filter)
  const found = search
    ? await searchRuns(studio, selection, { search, locale: actor.locale, before, limit: limit + 1 })
    : undefined
  const ids = found?.hits.map(({ id }) => id)
  const listed = ids ? anyOf('id', ids) : await boundedSelectionSql(db, selection)
  const rows = await selectRunPage(db, listed, before, limit + 1)
  const { items, nextCursor } = toPage(rows, limit, ({ dueAt, id }) => ({ dueAt, id }))
  return { items: await viewRuns(studio, actor, items), nextCursor, ...(found?.indexing && { indexing: true }) }
}

export async function getRun(studio: Studio, actor: Actor, { id }: { id: string }): Promise<RunDetail> {
  return viewRunInFull(studio, actor, (await findRun(studio, studio.db, actor, id)).run)
}
