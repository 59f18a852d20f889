import { chunk, groupBy } from 'es-toolkit'
import { Prisma, type Tx } from '@/lib/db/client'

type Table = 'agents' | 'alert_events' | 'audit_entries' | 'runs' | 'schedules' | 'schedule_periods'

/** A statement's rows are copied several times as text on their way to the database. */
const ROWS_PER_STATEMENT = 500

// Names come from the keys of objects that our own code builds, never from input.
function columnList(names: readonly string[], prefix = ''): Prisma.Sql {
  return Prisma.raw(names.map((name) => `${prefix}"${name}"`).join(', '))
}

function asRecords(table: Table, rows: object[]): Prisma.Sql {
  return Prisma.sql`json_populate_recordset(NULL::${Prisma.raw(table)}, ${JSON.stringify(rows)}::json)`
}

function bySameColumns<Row extends object>(rows: Row[]): [string[], Row[]][] {
  const groups = groupBy(rows, (row) =>
    Object.keys(row)
      .filter((name) => row[name as keyof Row] !== undefined)
      .join(),
  )
  return Object.entries(groups).flatMap(([names, group]) =>
    chunk(group, ROWS_PER_STATEMENT).map((some): [string[], Row[]] => [names.split(','), some]),
  )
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

/** Inserts any number of rows in batches. A row that a unique index already holds is passed over. */
export async function insertRows(tx: Tx, table: Table, rows: object[]): Promise<void> {
  for (const [names, group] of bySameColumns(rows)) {
    await tx.$executeRaw`
      INSERT INTO ${Prisma.raw(table)} (${columnList(names)})
      SELECT ${columnList(names)} FROM ${asRecords(table, group)}
      ON CONFLICT DO NOTHING`
  }
}

/** Gives each row its own values, in batches that set the same columns. */
export async function patchRows(tx: Tx, table: Table, patches: { id: string }[]): Promise<void> {
  for (const [names, group] of bySameColumns(patches)) {
    const changed = names.filter((name) => name !== 'id')
    if (changed.length === 0) continue
    await tx.$executeRaw`
      UPDATE ${Prisma.raw(table)} AS stored SET (${columnList(changed)}) = ROW(${columnList(changed, 'patch.')})
      FROM ${asRecords(table, group)} AS patch WHERE stored.id = patch.id`
  }
}
