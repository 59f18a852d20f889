import { escapeIdentifier } from 'pg'
import type { Db } from '@/lib/db/client'

/** Every row of every table as text, those of the job queue included. */
export async function dumpDatabase(db: Db): Promise<string> {
  const tables = await db.$queryRaw<{ schema: string; name: string }[]>`
    SELECT schemaname::text AS schema, tablename::text AS name FROM pg_tables
    WHERE schemaname NOT IN ('pg_catalog', 'information_schema') ORDER BY 1, 2`
  const lines: string[] = []
  for (const { schema, name } of tables) {
    const rows = await db.$queryRawUnsafe<{ row: string }[]>(
      `SELECT to_json(whole)::text AS row FROM ${escapeIdentifier(schema)}.${escapeIdentifier(name)} whole`,
    )
    lines.push(...rows.map(({ row }) => `${name} ${row}`))
  }
  return lines.join('\n')
}
