import type { Actor } from '@/lib/base/actor'
import type { Studio } from '@/lib/context/studio'
import type { Prisma, Tx } from '@/lib/db/client'
import { openingOf } from '@/lib/markdown/opening'
import { runFilterSql } from '@/lib/workflows/history/filter'
import type { Overview } from './schemas'

/** How many of the newest results each round looks at. The second finds a daily one behind a week of minutely ones. */
const ROUNDS = [100, 12_000]
/** Enough Markdown for an opening, however much of it is marks and addresses. */
const CHARACTERS_READ = 1500

interface ResultRow {
  runId: string
  name: string
  agentDisplayName: string
  finishedAt: Date
  start: string
}

/** The latest result of each schedule, and of each agent that was run without one, so that none drowns the others. */
export async function findLatestResults(
  studio: Studio,
  actor: Actor,
  count: number,
): Promise<Overview['latestResults']> {
  const visible = await runFilterSql(studio, actor, {})
  let rows: ResultRow[] = []
  for (const among of ROUNDS) {
    rows = await selectLatestResults(studio.db, visible, among, count)
    if (rows.length === 0 || rows.length === count) break
  }
  return rows.map(({ start, finishedAt, ...row }) => ({
    ...row,
    ...openingOf(start),
    finishedAt: finishedAt.toISOString(),
  }))
}

/** The inner condition is that of the index `runs_latest_results`, which holds all that the choice needs. */
function selectLatestResults(tx: Tx, visible: Prisma.Sql, among: number, count: number): Promise<ResultRow[]> {
  return tx.$queryRaw`
    WITH newest AS (
      SELECT id, coalesce("scheduleId", "agentId") AS source, "finishedAt" FROM runs
      WHERE state = 'succeeded' AND result <> '' AND NOT "nothingNew" AND "finishedAt" IS NOT NULL AND ${visible}
      ORDER BY "finishedAt" DESC LIMIT ${among}),
    chosen AS (
      SELECT id FROM (SELECT DISTINCT ON (source) * FROM newest ORDER BY source, "finishedAt" DESC, id DESC) latest
      ORDER BY "finishedAt" DESC, id DESC LIMIT ${count})
    SELECT runs.id AS "runId", coalesce(schedules.name, agents."displayName") AS name,
      agents."displayName" AS "agentDisplayName", "finishedAt", left(result, ${CHARACTERS_READ}::int) AS start
    FROM chosen JOIN runs USING (id) JOIN agents ON agents.id = "agentId" LEFT JOIN schedules ON schedules.id = "scheduleId"
    ORDER BY "finishedAt" DESC, runs.id DESC`
}
