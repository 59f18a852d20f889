import { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { type Page, readCursor, toPage } from '@/lib/base/paging'
import { instantSchema } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import { anyOf } from '@/lib/db/rows'
import type { listRunsSchema, RunDetail, RunView } from '@/lib/subjects/runs/schemas'
import { selectRunPage } from '@/lib/subjects/runs/sql'
import { selectionOf } from './filter'
import { findRun } from './find'
import { withExcerpts } from './search/excerpts'
import { searchRuns } from './search/search'
import { boundedSelectionSql } from './selection-sql'
import { viewRunInFull, viewRuns } from './view'

export const positionSchema = z.object({ dueAt: instantSchema, id: z.uuid() })

type ListQuery = z.output<typeof listRunsSchema>

export async function listRuns(studio: Studio, actor: Actor, query: ListQuery): Promise<Page<RunView>> {
  const page = await listRunsWithoutExcerpts(studio, actor, query)
  return query.search ? { ...page, items: await withExcerpts(studio.db, page.items, query.search) } : page
}

export async function listRunsWithoutExcerpts(
  studio: Studio,
  actor: Actor,
  { limit, cursor, search, ...filter }: ListQuery,
): Promise<Page<RunView>> {
  const { db } = studio
  const before = readCursor(cursor, positionSchema)
  const selection = await selectionOf(studio, actor, filter)
  const found =
    search && (await searchRuns(studio, selection, { search, locale: actor.locale, before, limit: limit + 1 }))
  const rows = found
    ? await selectRunPage(
        db,
        anyOf(
          'id',
          found.hits.map(({ id }) => id),
        ),
        undefined,
        limit + 1,
      )
    : await selectRunPage(db, await boundedSelectionSql(db, selection), before, limit + 1)
  const { items, nextCursor } = toPage(rows, limit, ({ dueAt, id }) => ({ dueAt, id }))
  return { items: await viewRuns(studio, actor, items), nextCursor }
}

export async function getRun(studio: Studio, actor: Actor, { id }: { id: string }): Promise<RunDetail> {
  return viewRunInFull(studio, actor, (await findRun(studio, studio.db, actor, id)).run)
}
