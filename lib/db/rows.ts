import { groupBy } from 'es-toolkit'
import { inBatches } from '@/lib/base/batches'
import { Prisma, type Tx } from './client'

type Table =
  | 'agents'
  | 'alert_events'
  | 'alerts'
  | 'audit_entries'
  | 'result_deliveries'
  | 'run_requests'
  | 'runs'
  | 'schedules'
  | 'schedule_periods'

/**
 * The most that one statement carries. Its rows are copied several times as text on the way to the database, and Prisma
 * keeps two copies of its last 25 or so statements in its debug history, even with debugging off.
 */
const STATEMENT = { items: 500, size: 256 * 1024 }

// Names come from the keys of objects that our own code builds, never from input.
export function columnList(names: readonly string[], prefix = ''): Prisma.Sql {
  return Prisma.raw(names.map((name) => `${prefix}"${name}"`).join(', '))
}

/** The rows as sets of records, each with the same columns and small enough for one statement. */
function* asRecordSets(table: Table, rows: object[]): Generator<[names: string[], records: Prisma.Sql]> {
  const groups = groupBy(rows, (row) =>
    Object.keys(row)
      .filter((name) => row[name as keyof object] !== undefined)
      .join(),
  )
  for (const [names, group] of Object.entries(groups)) {
    for (const texts of inBatches(asJson(group), ({ length }) => length, STATEMENT)) {
      const json = `[${texts.join()}]`
      yield [names.split(','), Prisma.sql`json_populate_recordset(NULL::${Prisma.raw(table)}, ${json}::json)`]
    }
  }
}

function* asJson(rows: object[]): Generator<string> {
  for (const row of rows) yield JSON.stringify(row)
}

export function anyOf(column: string, ids: Iterable<string>): Prisma.Sql {
  return Prisma.sql`${columnList([column])} = ANY(${[...ids]}::uuid[])`
}

export function selectRows<Row>(
  tx: Tx,
  table: Table,
  columns: readonly (keyof Row & string)[] | '*',
  condition: Prisma.Sql,
): Promise<Row[]> {
  const selected = columns === '*' ? Prisma.raw('*') : columnList(columns)
  return tx.$queryRaw`SELECT ${selected} FROM ${Prisma.raw(table)} WHERE ${condition}`
}

/**
 * Inserts any number of rows in batches. A row that a unique index already holds is passed over. `computed` gives
 * further columns as SQL, in which the row is `given`.
 */
export async function insertRows(
  tx: Tx,
  table: Table,
  rows: object[],
  computed: Record<string, Prisma.Sql> = {},
): Promise<void> {
  for (const [names, records] of asRecordSets(table, rows)) {
    await tx.$executeRaw`
      INSERT INTO ${Prisma.raw(table)} (${columnList([...names, ...Object.keys(computed)])})
      SELECT ${Prisma.join([columnList(names), ...Object.values(computed)])} FROM ${records} AS given
      ON CONFLICT DO NOTHING`
  }
}

/** Gives each row its own values, in batches that set the same columns. */
export async function patchRows(tx: Tx, table: Table, patches: { id: string }[]): Promise<void> {
  for (const [names, records] of asRecordSets(table, patches)) {
    const changed = names.filter((name) => name !== 'id')
    if (changed.length === 0) continue
    await tx.$executeRaw`
      UPDATE ${Prisma.raw(table)} AS stored SET (${columnList(changed)}) = ROW(${columnList(changed, 'patch.')})
      FROM ${records} AS patch WHERE stored.id = patch.id`
  }
}

const LARGE_COLUMNS = { runs: ['cases', 'result', 'syncInput'], schedules: ['input'] }
const LOADED = { items: Number.POSITIVE_INFINITY, size: 2 * 1024 * 1024 }

/** Splits the work on these rows, in its order, so that each part loads a bounded number of bytes. */
export async function splitBySize<Item extends { id: string }>(
  tx: Tx,
  table: keyof typeof LARGE_COLUMNS,
  items: Item[],
): Promise<Item[][]> {
  if (items.length <= 1) return [items]
  const bytes = Prisma.raw(LARGE_COLUMNS[table].map((name) => `coalesce(octet_length("${name}"::text), 0)`).join(' + '))
  const ids = items.map(({ id }) => id)
  const large = await tx.$queryRaw<{ id: string; bytes: number }[]>`
    SELECT id, ${bytes} AS bytes FROM ${Prisma.raw(table)} WHERE ${anyOf('id', ids)} AND ${bytes} > 1024`
  const sizes = new Map(large.map((row) => [row.id, row.bytes]))
  return [...inBatches(items, ({ id }) => sizes.get(id) ?? 0, LOADED)]
}
