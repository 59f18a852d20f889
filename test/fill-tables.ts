import type { Pool } from 'pg'
import { TABLES_SQL, type Table } from '@/lib/db/catalog'

/** A value for each type of column, as SQL. Those that a careless format would change are preferred. */
const SAMPLES: [type: RegExp, value: string][] = [
  [/\[\]$/, `'{}'`],
  [/^uuid$/, 'gen_random_uuid()'],
  [/^text$/, String.raw`E'a\n"\\ é 🦓'`],
  [/^jsonb?$/, `'[]'`],
  [/^(timestamp|date)/, `'2027-03-01 08:00:00.123Z'`],
  [/^(smallint|integer|bigint)$/, '1'],
  [/^(numeric|double precision|real)/, '0.30000000000000004'],
  [/^boolean$/, 'true'],
  [/^bytea$/, String.raw`'\x00ff'`],
  [/^tsvector$/, `'late:1 report:2'`],
]

const FOREIGN_KEYS = `
  SELECT own.attname AS name, format('(SELECT %I FROM %s ORDER BY ctid LIMIT 1)', other.attname, confrelid::regclass) AS value
  FROM pg_constraint, unnest(conkey, confkey) pair(own, other), pg_attribute own, pg_attribute other
  WHERE contype = 'f' AND conrelid = $1::regclass
    AND (own.attrelid, own.attnum) = (conrelid, pair.own) AND (other.attrelid, other.attnum) = (confrelid, pair.other)`

/** Gives each empty table one row with a value in every column. It throws if a table is left empty. */
export async function fillEmptyTables(pool: Pick<Pool, 'query'>): Promise<void> {
  async function fill({ name, columns }: Table): Promise<void> {
    const { rows: keys } = await pool.query(FOREIGN_KEYS, [name])
    const values = columns.map(({ name, type }) => {
      const value = keys.find((key) => key.name === name)?.value ?? SAMPLES.find(([pattern]) => pattern.test(type))?.[1]
      return `${value ?? `enum_last(NULL::${type})`}::${type}`
    })
    const names = columns.map((column) => `"${column.name}"`)
    await pool.query(`INSERT INTO ${name} (${names}) SELECT ${values} WHERE NOT EXISTS (SELECT FROM ${name})`)
  }

  // A table that refers to another succeeds in a later round.
  for (let left = (await pool.query<Table>(TABLES_SQL)).rows; left.length > 0; ) {
    const failures = new Map<Table, Error>()
    for (const table of left) await fill(table).catch((error) => failures.set(table, error))
    if (failures.size === left.length) {
      throw new Error(
        `These tables are left empty. Fill them in fillStudio: ${[...failures].map(([{ name }, error]) => `${name} (${error})`)}`,
      )
    }
    left = [...failures.keys()]
  }
}
