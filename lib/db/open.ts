import { PrismaPg } from '@prisma/adapter-pg'
import { once } from 'es-toolkit'
import type pg from 'pg'
import type { Logger } from 'pino'
import { createSecretBox } from '@/lib/core/secret-box'
import { MINUTE, SECOND } from '@/lib/core/time'
import { OperatorError } from '@/lib/server/operator-error'
import type { Settings } from '@/lib/server/settings'
import { type Db, PrismaClient } from './client'
import { connectEmbedded } from './embedded/connect'
import { migrate, pendingMigrations } from './migrate'
import { connectPostgres } from './postgres'
import { checkSecret, rememberSecret } from './secret-check'

export interface Database {
  db: Db
  pool: pg.Pool
  embedded: boolean
  close(): Promise<void>
}

export type DatabaseSettings = Pick<Settings, 'databaseUrl' | 'dataDir' | 'secret'>

/** Opens and migrates the database. Data from a newer Studio, or under another secret, is refused untouched. */
export async function openDatabase(settings: DatabaseSettings, log: Logger): Promise<Database> {
  const { databaseUrl, dataDir } = settings
  const { pool, close } = databaseUrl ? connectPostgres(databaseUrl, log) : connectEmbedded(dataDir, log)
  try {
    await prepare(pool, settings, log)
  } catch (error) {
    await close()
    throw error
  }
  const db = new PrismaClient({
    adapter: new PrismaPg(pool),
    transactionOptions: { maxWait: 30 * SECOND, timeout: MINUTE },
  })
  return { db, pool, embedded: !databaseUrl, close: once(() => db.$disconnect().finally(close)) }
}

async function prepare(pool: pg.Pool, { databaseUrl, dataDir, secret }: DatabaseSettings, log: Logger): Promise<void> {
  const secrets = createSecretBox(secret)
  const client = await pool.connect().catch((cause: NodeJS.ErrnoException) => {
    const place = databaseUrl ? 'at DATABASE_URL' : `in ${dataDir}`
    throw new OperatorError(`The database ${place} cannot be opened: ${cause.message || cause.code}`, { cause })
  })
  try {
    const pending = await pendingMigrations(client)
    await checkSecret(client, secrets)
    if (pending.length > 0) await migrate(client, log)
    await rememberSecret(client, secrets)
  } finally {
    client.release()
  }
}
