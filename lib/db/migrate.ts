import { readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { difference } from 'es-toolkit'
import { runner } from 'node-pg-migrate'
import type pg from 'pg'
import type { Logger } from 'pino'
import { OperatorError } from '@/lib/server/operator-error'
import { PACKAGE_ROOT } from '@/lib/server/root'

export const MIGRATIONS_DIR = join(PACKAGE_ROOT, 'prisma/migrations')

export function migrationFiles(): string[] {
  return readdirSync(MIGRATIONS_DIR)
    .sort()
    .map((name) => join(MIGRATIONS_DIR, name))
}

/** The migrations that this database lacks. It only reads, and refuses a database that has any unknown to us. */
export async function pendingMigrations(client: pg.ClientBase): Promise<string[]> {
  const known = migrationFiles().map((file) => basename(file, '.sql'))
  const applied = await appliedMigrations(client)
  const unknown = difference(applied, known)
  if (unknown.length > 0) {
    throw new OperatorError(
      `This data was written by a newer Studio: it has the migration ${unknown[0]}. Upgrade Studio. Nothing was changed.`,
    )
  }
  return difference(known, applied)
}

/** Applies all pending migrations or none. Nodes that start together take turns. */
export async function migrate(client: pg.ClientBase, log: Logger): Promise<void> {
  const applied = await runner({
    dbClient: client,
    dir: MIGRATIONS_DIR,
    direction: 'up',
    migrationsTable: 'migrations',
    singleTransaction: true,
    advisoryLockMode: 'wait',
    log: (message) => log.debug(message),
  })
  if (applied.length > 0) log.info({ migrations: applied.map(({ name }) => name) }, 'Migrated the database')
}

export async function hasTable(client: pg.ClientBase, table: string): Promise<boolean> {
  const { rowCount } = await client.query('SELECT 1 WHERE to_regclass($1) IS NOT NULL', [table])
  return rowCount === 1
}

async function appliedMigrations(client: pg.ClientBase): Promise<string[]> {
  if (!(await hasTable(client, 'migrations'))) return []
  const { rows } = await client.query<{ name: string }>('SELECT name FROM migrations ORDER BY id')
  return rows.map(({ name }) => name)
}
