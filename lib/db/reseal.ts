import { mapValues } from 'es-toolkit'
import { escapeIdentifier, escapeLiteral } from 'pg'
import type { Tx } from './client'
import { SEALED_COLUMNS, SEALED_IN_JSON } from './sealed'

/** A registration's body may take many megabytes. */
const ROWS_AT_ONCE = 20

/** Gives a sealed text's replacement, or the text itself to leave it. */
type Reseal = (sealed: string) => string

/** Passes every sealed value of the database through `reseal`. */
export async function resealAll(tx: Tx, reseal: Reseal, onTable: (table: string) => void): Promise<void> {
  for (const [table, columns] of Object.entries(SEALED_COLUMNS)) {
    onTable(table)
    for (const name of columns.map(escapeIdentifier)) {
      await rewrite(tx, table, { read: name, write: `${name} = given.text` }, reseal)
    }
  }
  for (const { table, column, key } of SEALED_IN_JSON) {
    const [name, part] = [escapeIdentifier(column), escapeLiteral(key)]
    const sql = { read: `${name}->>${part}`, write: `${name} = jsonb_set(${name}, ARRAY[${part}], given.text::jsonb)` }
    await rewrite(tx, table, sql, (text) => JSON.stringify(mapValues(JSON.parse(text), reseal)))
  }
}

async function rewrite(tx: Tx, table: string, sql: { read: string; write: string }, change: Reseal): Promise<void> {
  const name = escapeIdentifier(table)
  await tx.$executeRawUnsafe(`
    DECLARE resealing NO SCROLL CURSOR FOR
    SELECT ctid::text AS place, ${sql.read} AS text FROM ${name} WHERE ${sql.read} <> ''`)
  for (;;) {
    const rows = await tx.$queryRawUnsafe<{ place: string; text: string }[]>(`FETCH ${ROWS_AT_ONCE} FROM resealing`)
    if (rows.length === 0) break
    await tx.$executeRawUnsafe(
      `UPDATE ${name} SET ${sql.write} FROM unnest($1::text[]::tid[], $2::text[]) AS given (place, text)
      WHERE ${name}.ctid = ANY($1::text[]::tid[]) AND ${name}.ctid = given.place`,
      rows.map(({ place }) => place),
      rows.map(({ text }) => change(text)),
    )
  }
  await tx.$executeRaw`CLOSE resealing`
}
