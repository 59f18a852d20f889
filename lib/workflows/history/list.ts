import { z } from 'zod'
import type { Actor } from '@/lib/base/actor'
import { type Page, readCursor, toPage } from '@/lib/base/paging'
import { instantSchema } from '@/lib/base/schemas'
import type { Studio } from '@/lib/context/studio'
import type { listRunsSchema, RunDetail, RunView } from '@/lib/subjects/runs/schemas'
import { selectRunPage } from '@/lib/subjects/runs/sql'
import { withExcerpts } from './excerpts'
import { runFilterSql } from './filter'
import { findRun } from './find'
import { viewRunInFull, viewRuns } from './view'

export const positionSchema = z.object({ dueAt: instantSchema, id: z.uuid() })

export async function listRuns(
  studio: Studio,
  actor: Actor,
  { limit, cursor, ...filter }: z.output<typeof listRunsSchema>,
): Promise<Page<RunView>> {
  const before = readCursor(cursor, positionSchema)
  const rows = await selectRunPage(studio.db, await runFilterSql(studio, actor, filter), before, limit + 1)
  const { items, nextCursor } = toPage(rows, limit, ({ dueAt, id }) => ({ dueAt, id }))
  const views = await viewRuns(studio, actor, items)
  return { items: filter.search ? await withExcerpts(studio.db, views, filter.search) : views, nextCursor }
}

export async function getRun(studio: Studio, actor: Actor, { id }: { id: string }): Promise<RunDetail> {
  return viewRunInFull(studio, actor, (await findRun(studio, studio.db, actor, id)).run)
}
